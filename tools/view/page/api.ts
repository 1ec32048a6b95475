// The server's calls, as `../calls.h` lists them.

export type Vector = [x: number, y: number, z: number];
export type Colour = [red: number, green: number, blue: number, alpha: number];

/** The heights that are shown. */
export const FLOOR = -1024;
export const CEILING = 1023;

export interface Status {
  /** Of the last world without errors, or empty. */
  id: string;
  messages: string;
  hasErrors: boolean;
}

export interface Material {
  name: string;
  colour: Colour;
  form: "solid" | "foliage" | "liquid" | "pane" | "slight";
}

export interface Variable {
  path: string;
  type: string;
  components: number;
  hasHeight: boolean;
}

export interface Input {
  path: string;
  type: string;
  /** Null if it varies from place to place. */
  value: number | number[] | boolean | string | null;
}

export interface World {
  id: string;
  title: string;
  seed: string;
  /** The inputs that are set, by the command line or by this page. */
  settings: Record<string, string>;
  threads: number;
  /** The export of blocks. */
  main: string | null;
  blocks: Material[];
  variables: Variable[];
  inputs: Input[];
  spawns: string[];
  landmarks: string[];
  heat: Colour[];
}

/** A square of columns, along x first. */
export interface Square {
  x: number;
  y: number;
  step: number;
}

/** 34 × 34 blocks a layer, from the top down: a tile with a border of one block. */
export interface Blocks {
  top: number;
  ids: Uint16Array;
}

/** The highest block of each column, and the ground beneath if that is a liquid or a small plant. */
export interface Surface {
  heights: Int16Array;
  ids: Uint16Array;
  bedHeights: Int16Array;
  bedIds: Uint16Array;
}

/** A block, or the highest of a column up to `top`. */
export type Spot = { x: number; y: number; z: number } | { x: number; y: number; top: number };

export interface Place {
  position: Vector;
  block: string | null;
  biomes: string[];
  structure: { rule: string; component: string } | null;
}

export interface Probe {
  position: Vector;
  readings: { name: string; type: string; dim: string; value: string }[];
}

export interface Pin {
  name: string;
  position: Vector;
}

export interface Finds {
  hits: (Pin & { distance: number })[];
  searched: number;
}

/** The server has gone, or has replaced the world. Either shows elsewhere, so nobody need report it. */
export class Interruption extends Error {}

type Parameters = Record<string, string | number | boolean>;

async function call(name: string, query: URLSearchParams): Promise<ArrayBuffer> {
  let response: Response, body: ArrayBuffer;
  try {
    response = await fetch(`api/${name}?${query}`);
    body = await response.arrayBuffer();
  } catch {
    throw new Interruption("The server does not answer.");
  }
  if (response.ok) return body;
  const reason = new TextDecoder().decode(body) || response.statusText;
  throw response.status === 410 ? new Interruption(reason) : new Error(reason);
}

/** A parameter that is false is left out. */
function ask(world: World, name: string, parameters: Parameters): Promise<ArrayBuffer> {
  const query = new URLSearchParams({ world: world.id });
  for (const [key, value] of Object.entries(parameters)) if (value !== false) query.set(key, String(value));
  return call(name, query);
}

async function parsed<Reply>(body: Promise<ArrayBuffer>): Promise<Reply> {
  return JSON.parse(new TextDecoder().decode(await body)) as Reply;
}

export function getStatus(choices: URLSearchParams): Promise<Status> {
  return parsed(call("status", choices));
}

export function getWorld(id: string): Promise<World> {
  return parsed(call("world", new URLSearchParams({ world: id })));
}

/** Empty for a variable that is made of numbers. */
export function getValues(world: World, path: string): Promise<Material[]> {
  return parsed(ask(world, "values", { path }));
}

export async function getBlocks(world: World, x: number, y: number, top: number, eye: number): Promise<Blocks> {
  const body = await ask(world, "blocks", { x, y, top, eye });
  return { top: new DataView(body).getInt32(0, true), ids: new Uint16Array(body, 4) };
}

export async function getSurface(
  world: World,
  square: Square,
  side: number,
  top: number,
  bare: boolean,
): Promise<Surface> {
  const body = await ask(world, "surface", { x: square.x, y: square.y, step: square.step, side, top, bare });
  const count = side * side;
  return {
    heights: new Int16Array(body, 0, count),
    bedHeights: new Int16Array(body, 2 * count, count),
    ids: new Uint16Array(body, 4 * count, count),
    bedIds: new Uint16Array(body, 6 * count, count),
  };
}

export interface Field {
  path: string;
  component: number;
  z: number;
}

/** 64 × 64 numbers, or indices into the variable's values. */
export async function getField(world: World, square: Square, field: Field, bare: boolean): Promise<Float32Array> {
  return new Float32Array(await ask(world, "field", { x: square.x, y: square.y, step: square.step, ...field, bare }));
}

export function getPlace(world: World, spot: Spot): Promise<Place> {
  return parsed(ask(world, "block", spot));
}

export function getProbe(world: World, spot: Spot): Promise<Probe> {
  return parsed(ask(world, "probe", spot));
}

/** Null if there are too many to show. */
export function getPins(world: World, spawn: number, x: number, y: number, side: number): Promise<Pin[] | null> {
  return parsed(ask(world, "pins", { spawn, x, y, side }));
}

export function locate(world: World, path: string, x: number, y: number): Promise<Finds> {
  return parsed(ask(world, "locate", { path, x, y }));
}
