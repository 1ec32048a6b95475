import type { Square } from "../api";
import { floorTo } from "../numbers";
import type { Frame } from "../state";

/** The part of the world that the canvas shows. North, towards y, is up. */
export class Viewport {
  constructor(
    readonly frame: Frame,
    readonly width: number,
    readonly height: number,
  ) {}

  toPixel(x: number, y: number): [number, number] {
    const { frame } = this;
    return [this.width / 2 + (x - frame.x) / frame.scale, this.height / 2 - (y - frame.y) / frame.scale];
  }

  toWorld(left: number, top: number): [number, number] {
    const { frame } = this;
    return [frame.x + (left - this.width / 2) * frame.scale, frame.y - (top - this.height / 2) * frame.scale];
  }

  /** The squares of so many samples a side that it meets, from the centre outwards. */
  squares(samples: number, step: number): Square[] {
    const side = samples * step;
    const [west, north] = this.toWorld(0, 0);
    const [east, south] = this.toWorld(this.width, this.height);
    const squares: Square[] = [];
    for (let y = floorTo(south, side); y < north; y += side)
      for (let x = floorTo(west, side); x < east; x += side) squares.push({ x, y, step });
    const away = ({ x, y }: Square): number => Math.hypot(x + side / 2 - this.frame.x, y + side / 2 - this.frame.y);
    return squares.sort((a, b) => away(a) - away(b));
  }
}
