import type { Colour } from "../api";
import { byId, make, nameTag, swatch } from "../dom";
import { cssOf } from "../materials";
import { brief } from "../numbers";
import { type Range, type Samples, shownColour } from "./layer";

/** Every so many samples are counted. It has no factor in common with a tile's side. */
const STRIDE = 3;

function rampOf(heat: Colour[], [lowest, highest]: Range): HTMLElement[] {
  if (lowest > highest) return [make("p", { className: "note" }, "No value here is finite.")];
  const ramp = make("div", { className: "ramp" });
  ramp.style.background = `linear-gradient(to right, ${heat.map(cssOf).join()})`;
  const labels = [lowest, (lowest + highest) / 2, highest].map((value) => make("span", {}, brief(value)));
  return [ramp, make("div", { className: "row" }, ...labels)];
}

/** The commonest come first. */
function sharesOf(tiles: Samples[]): HTMLElement[] {
  const { materials } = tiles[0];
  const counts = new Float64Array(materials.length);
  for (const { values } of tiles) for (let i = 0; i < values.length; i += STRIDE) ++counts[values[i]];
  const total = counts.reduce((sum, count) => sum + count);
  const present = [...counts.keys()].filter((value) => counts[value] > 0).sort((a, b) => counts[b] - counts[a]);
  return present.map((value) => {
    const material = materials[value];
    const share = make("span", {}, `${((100 * counts[value]) / total).toFixed(1)}%`);
    return make("div", { className: "row" }, swatch(cssOf(shownColour(material))), nameTag(material.name), share);
  });
}

export function showLegend(tiles: Samples[], heat: Colour[], range: Range): void {
  if (tiles.length === 0) return;
  byId("legend", HTMLElement).replaceChildren(
    ...(tiles[0].materials.length > 0 ? sharesOf(tiles) : rampOf(heat, range)),
  );
}
