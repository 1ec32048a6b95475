import type { Colour, Material } from "./api";

/** The server looks no deeper for a bed. */
export const DEEPEST_BED = 32;

export function isVisible(material: Material): boolean {
  return material.colour[3] > 0;
}

export function isOpaque(material: Material): boolean {
  return material.colour[3] === 255 && material.form !== "slight";
}

export function blocksTheWay(material: Material): boolean {
  return isVisible(material) && material.form !== "liquid" && material.form !== "slight";
}

export function mixed(from: Colour, to: Colour, share: number): Colour {
  const channel = (i: number): number => from[i] + (to[i] - from[i]) * share;
  return [channel(0), channel(1), channel(2), from[3]];
}

/** How a bed looks through a liquid. At the greatest depth none of it is left, so it need not be known. */
export function submerged(bed: Colour, liquid: Colour, depth: number): Colour {
  const share = 1 - (1 - Math.min(depth / DEEPEST_BED, 1)) ** 4;
  return mixed(bed, mixed(liquid, [0, 8, 30, 0], 0.5), share);
}

export function cssOf([red, green, blue]: Colour): string {
  return `rgb(${red} ${green} ${blue})`;
}
