// Where the eye goes at first, and when it is sent to a place.

import { CEILING, FLOOR, getPlace, getSurface, type World } from "../api";
import { floorTo } from "../numbers";
import type { Pose } from "../state";
import { along, directionOf } from "./pilot";

export interface Arrival {
  pose: Pose;
  cut: number | null;
}

/** For a world that is solid all the way up. */
const CUT_UNDER_A_ROOF = 32;

/** The nearest column north-east of the origin that is dry and has dry neighbours, or else the origin. */
export async function findLand(world: World): Promise<[x: number, y: number]> {
  const side = 32;
  for (const step of [8, 128]) {
    const { ids } = await getSurface(world, { x: 0, y: 0, step }, side, CEILING, true);
    const isDry = (column: number): boolean => ids[column] > 1 && world.blocks[ids[column]].form !== "liquid";
    const places = [...ids.keys()]
      .filter((column) => column % side < side - 1 && [0, 1, side, side + 1].every((offset) => isDry(column + offset)))
      .map((column): [number, number] => [(column % side) * step, Math.floor(column / side) * step]);
    if (places.length > 0) return places.sort((a, b) => Math.hypot(...a) - Math.hypot(...b))[0];
  }
  return [0, 0];
}

/** Without structures, and under any water. */
async function groundAt(world: World, x: number, y: number): Promise<number> {
  const square = { x: floorTo(x, 16), y: floorTo(y, 16), step: 1 };
  const { bedHeights } = await getSurface(world, square, 16, CEILING, true);
  return bedHeights[x - square.x + 16 * (y - square.y)];
}

/** Looks down on a place from the open air. For a place that is buried, the ground above it is cut away. */
export async function arriveAt(world: World, x: number, y: number, z?: number): Promise<Arrival> {
  const ground = await groundAt(world, x, y);
  const height = z ?? (ground < FLOOR ? 0 : ground === CEILING ? CUT_UNDER_A_ROOF - 2 : ground);
  const cut = height < ground - 4 ? Math.max(height + 2, FLOOR) : null;

  const pose: Pose = {
    eye: [x, y, height],
    yaw: 45,
    pitch: cut === null ? -20 : -50,
    distance: cut === null ? 80 : 50,
  };
  pose.eye = along(pose.eye, directionOf(pose), -pose.distance);
  const below = await getPlace(world, { x: Math.floor(pose.eye[0]), y: Math.floor(pose.eye[1]), top: cut ?? CEILING });
  pose.eye[2] = Math.max(pose.eye[2], below.position[2] + 16);
  return { pose, cut };
}
