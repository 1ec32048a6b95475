// A far tile as pillars. Those at its edges reach well down, which hides the seams between tiles of different steps.

import type { Colour, Material, Surface, Vector } from "../api";
import { isVisible, submerged } from "../materials";
import { EAST, type Meshes, NORTH, QuadList, SOUTH, UP, WEST } from "./quads";
import { TILE_SIDE } from "./tiles";

const WALLS = [EAST, WEST, NORTH, SOUTH];

interface Pillar {
  height: number;
  colour: Colour;
}

/** Null for an empty column. */
type Pillars = (Pillar | null)[];

function groundOf(surface: Surface, materials: Material[]): Pillars {
  return Array.from(surface.ids, (id, column) => {
    const top = materials[id];
    if (!isVisible(top)) return null;
    const depth = top.form === "liquid" ? surface.heights[column] - surface.bedHeights[column] : 0;
    const colour = submerged(materials[surface.bedIds[column]].colour, top.colour, depth);
    return { height: surface.bedHeights[column] + 1, colour };
  });
}

function liquidsOf(surface: Surface, materials: Material[]): Pillars {
  return Array.from(surface.ids, (id, column) =>
    materials[id].form === "liquid" ? { height: surface.heights[column] + 1, colour: materials[id].colour } : null,
  );
}

function areAlike(a: Pillar, b: Pillar | null): boolean {
  return a.height === b?.height && a.colour.every((channel, i) => channel === b.colour[i]);
}

function addTops(quads: QuadList, pillars: Pillars, step: number): void {
  for (let y = 0; y < TILE_SIDE; ++y) {
    for (let start = 0, end = 1; start < TILE_SIDE; start = end++) {
      const pillar = pillars[start + y * TILE_SIDE];
      if (!pillar) continue;
      while (end < TILE_SIDE && areAlike(pillar, pillars[end + y * TILE_SIDE])) ++end;
      quads.addFace([start * step, y * step, 0], [end * step, (y + 1) * step, pillar.height], UP, pillar.colour);
    }
  }
}

function addWalls(quads: QuadList, pillars: Pillars, step: number): void {
  const lowest = Math.min(...pillars.map((pillar) => pillar?.height ?? Infinity));
  // Where there is void, the ground may float, and gets no more than a rim.
  const floats = pillars.includes(null);
  pillars.forEach((pillar, column) => {
    if (!pillar) return;
    const [x, y] = [column % TILE_SIDE, Math.floor(column / TILE_SIDE)];
    const skirt = floats ? pillar.height - 8 - step : lowest - 64 - 2 * step;
    for (const facing of WALLS) {
      const [nextX, nextY] = [x + facing.normal[0], y + facing.normal[1]];
      const isInside = nextX >= 0 && nextX < TILE_SIDE && nextY >= 0 && nextY < TILE_SIDE;
      const foot = (isInside ? pillars[nextX + nextY * TILE_SIDE]?.height : undefined) ?? skirt;
      const low: Vector = [x * step, y * step, foot];
      if (foot < pillar.height)
        quads.addFace(low, [low[0] + step, low[1] + step, pillar.height], facing, pillar.colour);
    }
  });
}

export function meshSurface(surface: Surface, step: number, materials: Material[]): Meshes {
  const [opaque, clear] = [new QuadList(), new QuadList()];
  const ground = groundOf(surface, materials);
  addTops(opaque, ground, step);
  addWalls(opaque, ground, step);
  addTops(clear, liquidsOf(surface, materials), step);
  return { opaque: opaque.finish(), clear: clear.finish() };
}
