// Walking: a box that falls, jumps, swims and climbs single steps.

import type { Vector } from "../api";
import { blocksTheWay } from "../materials";
import type { Terrain } from "./terrain";

export const EYE_HEIGHT = 1.62;
const HEIGHT = 1.8;
const RADIUS = 0.3;
/** In blocks and seconds. */
const GRAVITY = 28;
const JUMP_SPEED = 8.8;
const FALL_SPEED = 40;
const SWIM_SPEED = 3;
/** Short enough that no move passes through a block. */
const TICK = 1 / 120;

export class Body {
  private rise = 0;

  constructor(private readonly terrain: Terrain) {}

  /** Moves the eye. It stands still where the blocks have not come yet. */
  walk(eye: Vector, velocity: [x: number, y: number], jumps: boolean, seconds: number): void {
    const ticks = Math.ceil(seconds / TICK);
    for (let i = 0; i < ticks && this.terrain.hasBlocksAt(eye[0], eye[1]); ++i) {
      // An edit may have buried it.
      if (!this.fits(eye)) eye[2] = Math.floor(eye[2] - EYE_HEIGHT + 0.01) + 1 + EYE_HEIGHT;
      const stands = this.fall(eye, jumps, seconds / ticks);
      for (const axis of [0, 1]) this.stride(eye, axis, (velocity[axis] * seconds) / ticks, stands);
    }
  }

  /** Gives whether it has a footing. */
  private fall(eye: Vector, jumps: boolean, seconds: number): boolean {
    const swims = this.terrain.materialAt(eye[0], eye[1], eye[2] - 1)?.form === "liquid";
    this.rise = swims ? (jumps ? SWIM_SPEED : -SWIM_SPEED / 2) : Math.max(this.rise - GRAVITY * seconds, -FALL_SPEED);
    const z = eye[2] + this.rise * seconds;
    if (this.fits([eye[0], eye[1], z])) {
      eye[2] = z;
      return swims;
    }
    const lands = this.rise < 0;
    if (lands) eye[2] = Math.ceil(z - EYE_HEIGHT) + EYE_HEIGHT;
    this.rise = lands && jumps ? JUMP_SPEED : 0;
    return lands;
  }

  private stride(eye: Vector, axis: number, length: number, climbs: boolean): void {
    for (const lift of climbs ? [0, 1] : [0]) {
      const next: Vector = [eye[0], eye[1], eye[2] + lift];
      next[axis] += length;
      if (this.fits(next)) {
        [eye[axis], eye[2]] = [next[axis], next[2]];
        return;
      }
    }
  }

  private fits([x, y, z]: Vector): boolean {
    for (const dx of [-RADIUS, RADIUS]) {
      for (const dy of [-RADIUS, RADIUS]) {
        for (const up of [1e-6, HEIGHT / 2, HEIGHT]) {
          const material = this.terrain.materialAt(x + dx, y + dy, z - EYE_HEIGHT + up);
          if (material && blocksTheWay(material)) return false;
        }
      }
    }
    return true;
  }
}
