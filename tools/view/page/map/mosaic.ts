import type { Square } from "../api";
import type { Job } from "../loader";
import { brief, clamp, powerOfTwoFrom } from "../numbers";
import { keyOf } from "../world/tiles";
import { type Layer, MAP_SIDE, type Range, type Samples } from "./layer";
import type { Viewport } from "./viewport";

const PIXELS_A_SAMPLE = 1.5;
const LARGEST_STEP = 4096;
/** How many tiles are kept besides those that are wanted. */
const MOST_STAND_INS = 400;

interface Tile {
  square: Square;
  layer: Layer;
  samples: Samples;
  range: Range;
  canvas: OffscreenCanvas;
  /** The range that the canvas was painted for. */
  painted: string;
}

function rangeOf(samples: Samples): Range {
  const finite = samples.materials.length > 0 ? [] : Array.from(samples.values).filter(Number.isFinite);
  return [Math.min(...finite), Math.max(...finite)];
}

function paint(tile: Tile, range: Range): void {
  const image = new ImageData(MAP_SIDE, MAP_SIDE);
  for (let column = 0; column < MAP_SIDE * MAP_SIDE; ++column) {
    const [red, green, blue] = tile.samples.colourAt(column, range);
    const row = MAP_SIDE - 1 - Math.floor(column / MAP_SIDE);
    image.data.set([red, green, blue, 255], 4 * (row * MAP_SIDE + (column % MAP_SIDE)));
  }
  tile.canvas.getContext("2d")?.putImageData(image, 0, 0);
  tile.painted = range.join();
}

/** The tiles of the map. Those of other zooms and earlier worlds lie beneath until the wanted ones have all come. */
export class Mosaic {
  private readonly tiles = new Map<string, Tile>();
  private current: Tile[] = [];

  /** Of the tiles in view. */
  get samples(): Samples[] {
    return this.current.map((tile) => tile.samples);
  }

  /** Of the numbers in view. */
  get range(): Range {
    return [
      Math.min(...this.current.map((tile) => tile.range[0])),
      Math.max(...this.current.map((tile) => tile.range[1])),
    ];
  }

  /** Drops what is no longer needed, and gives the jobs for what is missing. */
  plan(layer: Layer, viewport: Viewport): Job[] {
    const step = clamp(powerOfTwoFrom(viewport.frame.scale * PIXELS_A_SAMPLE), 1, LARGEST_STEP);
    const jobs: Job[] = [];
    this.current = [];
    for (const square of viewport.squares(MAP_SIDE, step)) {
      const tile = this.tiles.get(keyOf(square));
      if (tile?.layer === layer) this.current.push(tile);
      else jobs.push({ key: `${layer.world.id} ${layer.name} ${keyOf(square)}`, run: () => this.fetch(layer, square) });
    }
    const current = new Set(this.current);
    const others = [...this.tiles].filter(([, tile]) => !current.has(tile));
    for (const [key] of others.slice(0, jobs.length > 0 ? -MOST_STAND_INS : undefined)) this.tiles.delete(key);
    return jobs;
  }

  draw(context: CanvasRenderingContext2D, viewport: Viewport): void {
    const { range } = this;
    for (const tile of this.current) if (tile.painted !== range.join()) paint(tile, range);
    const current = new Set(this.current);
    const others = [...this.tiles.values()].filter((tile) => !current.has(tile));
    context.imageSmoothingEnabled = false;
    for (const { square, canvas } of [...others.sort((a, b) => b.square.step - a.square.step), ...current]) {
      const side = MAP_SIDE * square.step;
      const [left, top] = viewport.toPixel(square.x, square.y + side).map(Math.round);
      const [right, bottom] = viewport.toPixel(square.x + side, square.y).map(Math.round);
      context.drawImage(canvas, left, top, right - left, bottom - top);
    }
  }

  /** That of the sample which is drawn at a position. */
  valueAt(x: number, y: number): string {
    for (const { square, samples } of this.current) {
      const [i, j] = [Math.floor((x - square.x) / square.step), Math.floor((y - square.y) / square.step)];
      if (i < 0 || i >= MAP_SIDE || j < 0 || j >= MAP_SIDE) continue;
      const value = samples.values[i + j * MAP_SIDE];
      return samples.materials.length > 0 ? samples.materials[value].name : brief(value);
    }
    return "";
  }

  private async fetch(layer: Layer, square: Square): Promise<void> {
    const samples = await layer.load(square);
    const canvas = new OffscreenCanvas(MAP_SIDE, MAP_SIDE);
    this.tiles.delete(keyOf(square));
    this.tiles.set(keyOf(square), { square, layer, samples, range: rangeOf(samples), canvas, painted: "" });
  }
}
