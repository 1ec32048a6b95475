// What the map shows: the terrain from above, or one variable.

import {
  type Colour,
  type Field,
  getField,
  getSurface,
  getValues,
  type Material,
  type Square,
  type Surface,
  type World,
} from "../api";
import { isVisible, mixed, submerged } from "../materials";
import { clamp } from "../numbers";

export const MAP_SIDE = 64;
const BACKGROUND: Colour = [24, 27, 35, 255];
const NOT_A_NUMBER: Colour = [255, 0, 255, 255];
/** From this step on, structures are left out, since they would all have to be grown. */
const BARE_STEP = 4;

export type Range = [lowest: number, highest: number];

export interface Samples {
  /** Numbers, or indices into the materials. */
  values: Float32Array | Uint16Array;
  /** Empty for numbers. */
  materials: Material[];
  colourAt(column: number, range: Range): Colour;
}

export interface Layer {
  /** Differs between the layers of one world. */
  name: string;
  world: World;
  /** The variable that it shows. The terrain has none. */
  path?: string;
  load(square: Square): Promise<Samples>;
}

/** Lit from the north-west. Each edge of a tile takes the slope next to it. */
function lightAt(heights: Int16Array, column: number, step: number): number {
  const east = Math.max(column % MAP_SIDE, 1) + column - (column % MAP_SIDE);
  const north = Math.max(column, MAP_SIDE + (column % MAP_SIDE));
  const slope = (heights[east] - heights[east - 1] - heights[north] + heights[north - MAP_SIDE]) / step ** 0.75;
  return 1 + 0.32 * Math.tanh(slope * 0.45);
}

function terrainColour(surface: Surface, materials: Material[], column: number, step: number): Colour {
  const [top, bed] = [materials[surface.ids[column]], materials[surface.bedIds[column]]];
  if (!isVisible(top)) return BACKGROUND;
  const depth = top.form === "liquid" ? surface.heights[column] - surface.bedHeights[column] : 0;
  const [red, green, blue] = mixed(submerged(bed.colour, top.colour, depth), top.colour, top.colour[3] / 255);
  const light = lightAt(surface.heights, column, step);
  return [red * light, green * light, blue * light, 255];
}

/** A flower would colour all the blocks that its sample stands for. */
function dropPlants({ heights, ids, bedHeights, bedIds }: Surface, materials: Material[]): void {
  ids.forEach((id, column) => {
    if (materials[id].form === "slight") [heights[column], ids[column]] = [bedHeights[column], bedIds[column]];
  });
}

export function terrainLayer(world: World, top: number): Layer {
  const load = async (square: Square): Promise<Samples> => {
    const surface = await getSurface(world, square, MAP_SIDE, top, square.step >= BARE_STEP);
    if (square.step > 1) dropPlants(surface, world.blocks);
    const colourAt = (column: number): Colour => terrainColour(surface, world.blocks, column, square.step);
    return { values: surface.ids, materials: world.blocks, colourAt };
  };
  return { name: `terrain ${top}`, world, load };
}

export function shownColour(material: Material): Colour {
  return isVisible(material) ? material.colour : BACKGROUND;
}

function heatOf(ramp: Colour[], value: number, [lowest, highest]: Range): Colour {
  if (Number.isNaN(value)) return NOT_A_NUMBER;
  const share = highest > lowest ? clamp((value - lowest) / (highest - lowest), 0, 1) : 0.5;
  return ramp[Math.round(share * (ramp.length - 1))];
}

export function fieldLayer(world: World, field: Field): Layer {
  let known: Material[] | undefined;
  const load = async (square: Square): Promise<Samples> => {
    const materials = (known ??= await getValues(world, field.path));
    const values = await getField(world, square, field, square.step >= BARE_STEP);
    const colourAt = (column: number, range: Range): Colour =>
      materials.length > 0 ? shownColour(materials[values[column]]) : heatOf(world.heat, values[column], range);
    return { values, materials, colourAt };
  };
  return { name: JSON.stringify(field), world, path: field.path, load };
}
