// The quadtree. Every tile has 32 × 32 columns: those of step 1 hold blocks, and the others only a surface.

import type { Blocks, Square, Surface, Vector } from "../api";
import { floorTo } from "../numbers";

export const TILE_SIDE = 32;
export const BORDERED_SIDE = TILE_SIDE + 2;
export const LAYER_CELLS = BORDERED_SIDE * BORDERED_SIDE;
export const COARSEST_STEP = 64;

export type Contents = Blocks | Surface;

export function isBlocks(contents: Contents): contents is Blocks {
  return "top" in contents;
}

export function bottomOf(blocks: Blocks): number {
  return blocks.top - blocks.ids.length / LAYER_CELLS + 1;
}

/** Of a block at x and y from -1 to 32, in the layer that is `depth` below the top. */
export function cellOf(x: number, y: number, depth: number): number {
  return x + 1 + (y + 1) * BORDERED_SIDE + depth * LAYER_CELLS;
}

export function keyOf({ x, y, step }: Square): string {
  return `${x},${y},${step}`;
}

export function squareAt(x: number, y: number, step: number): Square {
  return { x: floorTo(x, TILE_SIDE * step), y: floorTo(y, TILE_SIDE * step), step };
}

export function quartersOf({ x, y, step }: Square): Square[] {
  const half = (TILE_SIDE * step) / 2;
  return [0, 1, 2, 3].map((i) => ({ x: x + (i % 2) * half, y: y + (i >> 1) * half, step: step / 2 }));
}

export interface Node {
  square: Square;
  distance: number;
  /** Empty for a tile that is wanted. */
  quarters: Node[];
  /** The step of the finest wanted tile within. */
  finestStep: number;
}

/**
 * The trees of the tiles within the horizon. The focus has a height above the ground for its z. A tile is split if it
 * is nearer than `sharpness` times its side.
 */
export function planTiles(focus: Vector, horizon: number, sharpness: number): Node[] {
  const grow = (square: Square): Node[] => {
    const side = TILE_SIDE * square.step;
    const gap = (at: number, low: number): number => Math.max(low - at, at - low - side, 0);
    const away = Math.hypot(gap(focus[0], square.x), gap(focus[1], square.y));
    if (away > horizon) return [];
    const isSplit = square.step > 1 && Math.hypot(away, focus[2]) < sharpness * side;
    const quarters = isSplit ? quartersOf(square).flatMap(grow) : [];
    const distance = Math.hypot(square.x + side / 2 - focus[0], square.y + side / 2 - focus[1]);
    return [{ square, distance, quarters, finestStep: Math.min(square.step, ...quarters.map((q) => q.finestStep)) }];
  };
  const roots: Node[] = [];
  const first = squareAt(focus[0] - horizon, focus[1] - horizon, COARSEST_STEP);
  for (let y = first.y; y <= focus[1] + horizon; y += TILE_SIDE * COARSEST_STEP)
    for (let x = first.x; x <= focus[0] + horizon; x += TILE_SIDE * COARSEST_STEP)
      roots.push(...grow({ x, y, step: COARSEST_STEP }));
  return roots;
}

export function leavesOf(node: Node): Node[] {
  return node.quarters.length === 0 ? [node] : node.quarters.flatMap(leavesOf);
}

/** How many times coarser or finer than wanted a tile may be, and still stand in. */
const LOOSEST_STAND_IN = 4;

interface Cover {
  keys: string[];
  isWhole: boolean;
}

function joined(parts: Cover[]): Cover {
  return { keys: parts.flatMap((part) => part.keys), isWhole: parts.every((part) => part.isWhole) };
}

/**
 * Which of the loaded tiles to show. None overlap, and one that is no longer wanted stays until all that replace it
 * have come, so that moving opens no gaps.
 */
export function coverOf(roots: Node[], isLoaded: (key: string) => boolean): string[] {
  const ownOrFiner = (square: Square, finestStep: number): Cover => {
    if (isLoaded(keyOf(square))) return { keys: [keyOf(square)], isWhole: true };
    if (square.step <= finestStep) return { keys: [], isWhole: false };
    return joined(quartersOf(square).map((quarter) => ownOrFiner(quarter, finestStep)));
  };
  const cover = ({ square, quarters, finestStep }: Node): Cover => {
    if (quarters.length === 0) return ownOrFiner(square, Math.max(square.step / LOOSEST_STAND_IN, 1));
    const parts = joined(quarters.map(cover));
    const standsIn = !parts.isWhole && square.step <= finestStep * LOOSEST_STAND_IN && isLoaded(keyOf(square));
    return standsIn ? { keys: [keyOf(square)], isWhole: true } : parts;
  };
  return joined(roots.map(cover)).keys;
}
