import type { Vector } from "../api";
import type { Terrain } from "./terrain";

export interface Hit {
  block: Vector;
  distance: number;
}

/** Up to this distance a ray meets every block on its way. Beyond it, where pillars stand, its steps grow. */
const EXACT_REACH = 400;

/** The first block that is shown along a ray, other than those of the kind that it starts in. */
export function castRay(terrain: Terrain, from: Vector, direction: Vector, reach: number): Hit | null {
  let around = terrain.materialAt(...from);
  for (let distance = 0; distance < reach;) {
    const point = from.map((at, axis) => at + direction[axis] * distance);
    const block: Vector = [Math.floor(point[0]), Math.floor(point[1]), Math.floor(point[2])];
    const material = terrain.materialAt(...block);
    if (material && material.name !== around?.name) return { block, distance };
    around = material;

    const toFaces = direction.map((rate, axis) => Math.abs((block[axis] + Number(rate >= 0) - point[axis]) / rate));
    distance += distance < EXACT_REACH ? Math.min(...toFaces.filter(Number.isFinite)) + 1e-4 : distance / 200;
  }
  return null;
}
