// How keys and gestures move the eye in each mode.

import type { Vector } from "../api";
import type { Keys } from "../input";
import { clamp, FARTHEST } from "../numbers";
import { type Mode, type Pose, STEEPEST_PITCH } from "../state";
import { Body } from "./body";
import type { Terrain } from "./terrain";

const RADIANS = Math.PI / 180;
const DEGREES_A_PIXEL = 0.2;
/** In blocks a second. */
const WALK_SPEED = 4.5;

export function directionOf({ yaw, pitch }: Pose): Vector {
  const level = Math.cos(pitch * RADIANS);
  return [level * Math.cos(yaw * RADIANS), level * Math.sin(yaw * RADIANS), Math.sin(pitch * RADIANS)];
}

export function along(from: Vector, direction: Vector, length: number): Vector {
  return [from[0] + direction[0] * length, from[1] + direction[1] * length, from[2] + direction[2] * length];
}

/** The point that an orbit goes round. */
export function pivotOf(pose: Pose): Vector {
  return along(pose.eye, directionOf(pose), pose.distance);
}

export class Pilot {
  private readonly body: Body;
  private flySpeed = 30;

  constructor(
    private readonly keys: Keys,
    terrain: Terrain,
  ) {
    this.body = new Body(terrain);
  }

  turn(pose: Pose, mode: Mode, dx: number, dy: number): void {
    const pivot = pivotOf(pose);
    pose.yaw = (pose.yaw - dx * DEGREES_A_PIXEL) % 360;
    pose.pitch = clamp(pose.pitch - dy * DEGREES_A_PIXEL, -STEEPEST_PITCH, STEEPEST_PITCH);
    if (mode === "orbit") pose.eye = along(pivot, directionOf(pose), -pose.distance);
  }

  roll(pose: Pose, mode: Mode, notches: number): void {
    if (mode === "orbit") {
      const pivot = pivotOf(pose);
      pose.distance = clamp(pose.distance * 1.2 ** notches, 2, 3000);
      pose.eye = along(pivot, directionOf(pose), -pose.distance);
    } else {
      this.flySpeed = clamp(this.flySpeed / 1.25 ** notches, 2, 600);
    }
  }

  move(pose: Pose, mode: Mode, seconds: number): void {
    const { ahead, right, up, hurries } = this.keys;
    const forward = directionOf({ ...pose, pitch: mode === "fly" ? pose.pitch : 0 });
    const sideways = directionOf({ ...pose, yaw: pose.yaw - 90, pitch: 0 });
    const heading = along(along([0, 0, 0], forward, ahead), sideways, right);
    if (mode === "walk") {
      const speed = (WALK_SPEED * (hurries ? 2 : 1)) / (Math.hypot(ahead, right) || 1);
      this.body.walk(pose.eye, [heading[0] * speed, heading[1] * speed], up > 0, seconds);
    } else {
      const speed = (mode === "fly" ? this.flySpeed : pose.distance) * (hurries ? 4 : 1);
      pose.eye = along(pose.eye, along(heading, [0, 0, 1], up), speed * seconds);
    }
    for (const axis of [0, 1, 2]) pose.eye[axis] = clamp(pose.eye[axis], -FARTHEST, FARTHEST);
  }
}
