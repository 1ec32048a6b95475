// All that says what is being looked at. It lives in the URL's fragment, so a reload or a link returns to it.

import { CEILING, FLOOR, type Vector } from "./api";
import { clamp, FARTHEST, numbersIn } from "./numbers";

const TABS = ["world", "map"] as const;
const MODES = ["fly", "walk", "orbit"] as const;
const DETAILS = ["low", "medium", "high"] as const;
export type Tab = (typeof TABS)[number];
export type Mode = (typeof MODES)[number];
export type Detail = (typeof DETAILS)[number];

/** In blocks for each pixel. */
export const FINEST_SCALE = 1 / 48;
export const COARSEST_SCALE = 1024;
export const STEEPEST_PITCH = 89.9;

export interface Pose {
  eye: Vector;
  /** In degrees from x towards y. */
  yaw: number;
  /** In degrees above the horizon. */
  pitch: number;
  /** To the point that an orbit goes round. */
  distance: number;
}

export interface Frame {
  x: number;
  y: number;
  scale: number;
}

export interface State {
  tab: Tab;
  mode: Mode;
  /** Null for what suits the machine. */
  detail: Detail | null;
  /** Null until there is a world to stand in. */
  pose: Pose | null;
  /** The highest layer that is shown. */
  cut: number | null;
  frame: Frame;
  /** The path of the map's variable, or empty for the terrain. */
  layer: string;
  component: number;
  /** The height at which a 3D variable is mapped. */
  slice: number;
  seed: string | null;
  inputs: Map<string, string>;
}

export function clampHeight(z: number): number {
  return clamp(Math.floor(z), FLOOR, CEILING);
}

function poseIn(text: string): Pose | null {
  const numbers = numbersIn(text).map((number) => clamp(number, -FARTHEST, FARTHEST));
  if (numbers.length < 3) return null;
  const [x, y, z, yaw = 45, pitch = -20, distance = 80] = numbers;
  return { eye: [x, y, z], yaw, pitch: clamp(pitch, -STEEPEST_PITCH, STEEPEST_PITCH), distance: Math.max(distance, 2) };
}

/** What the fragment lacks, or has wrong, takes its default. */
export function stateIn(fragment: string): State {
  const fields = new URLSearchParams(fragment.slice(1));
  const numbers = (name: string): number[] => numbersIn(fields.get(name) ?? "");
  const [x = 0, y = 0, scale = 2] = numbers("map").map((number) => clamp(number, -FARTHEST, FARTHEST));
  const inputs = fields.getAll("set").map((setting) => /^([^=]*)=(.*)$/s.exec(setting));
  return {
    tab: TABS.find((tab) => tab === fields.get("tab")) ?? "world",
    mode: MODES.find((mode) => mode === fields.get("mode")) ?? "fly",
    detail: DETAILS.find((detail) => detail === fields.get("detail")) ?? null,
    pose: poseIn(fields.get("eye") ?? ""),
    cut: numbers("cut").map(clampHeight).at(0) ?? null,
    frame: { x, y, scale: clamp(scale, FINEST_SCALE, COARSEST_SCALE) },
    layer: fields.get("layer") ?? "",
    component: clamp(Math.floor(numbers("component").at(0) ?? 0), 0, 2),
    slice: clampHeight(numbers("slice").at(0) ?? 0),
    seed: fields.get("seed"),
    inputs: new Map(inputs.filter((match) => match !== null).map((match) => [match[1], match[2]])),
  };
}

/** The part that the server compiles with. */
export function choicesOf(state: State): URLSearchParams {
  const fields = new URLSearchParams();
  if (state.seed !== null) fields.set("seed", state.seed);
  for (const [path, value] of state.inputs) fields.append("set", `${path}=${value}`);
  return fields;
}

export function fragmentOf(state: State): string {
  const fields = choicesOf(state);
  const list = (...numbers: number[]): string => numbers.map((number) => Number(number.toFixed(3))).join(",");
  const { pose, frame } = state;
  fields.set("tab", state.tab);
  fields.set("mode", state.mode);
  if (state.detail) fields.set("detail", state.detail);
  if (pose) fields.set("eye", list(...pose.eye, pose.yaw, pose.pitch, pose.distance));
  if (state.cut !== null) fields.set("cut", list(state.cut));
  fields.set("map", list(frame.x, frame.y, frame.scale));
  if (state.layer) {
    fields.set("layer", state.layer);
    fields.set("component", list(state.component));
    fields.set("slice", list(state.slice));
  }
  return `#${fields.toString().replaceAll("%2C", ",")}`;
}

export function topOf(state: State): number {
  return state.cut ?? CEILING;
}
