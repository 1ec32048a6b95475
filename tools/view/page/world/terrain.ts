import * as THREE from "three";
import { FLOOR, getBlocks, getSurface, type Material, type Square, type Vector, type World } from "../api";
import { type Job, Loader } from "../loader";
import { isVisible } from "../materials";
import { floorTo } from "../numbers";
import { clampHeight } from "../state";
import type { Progress } from "../status";
import { meshInBackground } from "./meshers";
import type { Quality } from "./quality";
import { dispose, objectOf } from "./shading";
import * as tiles from "./tiles";

/** All that a tile's contents depend on, besides where it is. */
interface Request {
  world: World;
  top: number;
  isBare: boolean;
  /** Roughly the height of the eye. Blocks are sent from well below it. */
  eye: number;
}

interface Tile {
  square: Square;
  request: Request;
  contents: tiles.Contents;
  object: THREE.Group;
}

/** In blocks. The tiles are planned again when the focus has moved so far. */
const REPLAN_DISTANCE = 6;
/** The server sends no blocks further above the eye. */
const HEADROOM = 256;

function satisfies({ request: old, contents }: Tile, request: Request): boolean {
  if (old.world !== request.world || old.top !== request.top || old.isBare !== request.isBare) return false;
  if (!tiles.isBlocks(contents) || old.eye === request.eye) return true;
  return tiles.bottomOf(contents) <= request.eye - 8 && contents.top < old.eye + HEADROOM;
}

/** The tiles around a focus. Those of an earlier world or cut stay until each is replaced. */
export class Terrain {
  readonly object = new THREE.Group();
  /** Counts the changes to what is shown. */
  revision = 0;

  private readonly loader = new Loader(() => this.load());
  private readonly tiles = new Map<string, Tile>();
  private view: { world: World; top: number; quality: Quality; focus: Vector } | null = null;
  private roots: tiles.Node[] = [];
  /** Nearest first. */
  private wanted: Square[] = [];
  private waiting = 0;
  private isCoverStale = false;

  update(world: World, top: number, quality: Quality, focus: Vector): Progress {
    const old = this.view;
    const hasMoved = !old || Math.hypot(...focus.map((at, axis) => at - old.focus[axis])) >= REPLAN_DISTANCE;
    if (hasMoved || old.world !== world || old.top !== top || old.quality !== quality) {
      this.view = { world, top, quality, focus: [...focus] };
      const altitude = focus[2] - Math.min(this.groundAt(focus[0], focus[1]) ?? focus[2], top);
      this.roots = tiles.planTiles([focus[0], focus[1], Math.max(altitude, 0) / 2], quality.horizon, quality.sharpness);
      const leaves = this.roots.flatMap(tiles.leavesOf).sort((a, b) => a.distance - b.distance);
      this.wanted = leaves.map((leaf) => leaf.square);
      this.isCoverStale = true;
      this.load();
    }
    if (this.isCoverStale) this.cover();
    return { waiting: this.waiting, failure: this.loader.failure };
  }

  /** Whether the blocks themselves are known at a position, and not only a surface. */
  hasBlocksAt(x: number, y: number): boolean {
    return this.tileAt(x, y)?.square.step === 1;
  }

  /** What is shown in the block around a point, or null for nothing. A far tile is solid below its surface. */
  materialAt(x: number, y: number, z: number): Material | null {
    const tile = this.tileAt(x, y);
    const material = tile?.request.world.blocks[this.idIn(tile, x, y, Math.floor(z))];
    return material && isVisible(material) ? material : null;
  }

  /** The height of the highest block that is shown in a column, or null. */
  groundAt(x: number, y: number): number | null {
    const tile = this.tileAt(x, y);
    if (!tile) return null;
    const { contents } = tile;
    const highest = tiles.isBlocks(contents) ? contents.top : Math.max(...contents.heights);
    for (let z = highest; z >= FLOOR; --z) if (isVisible(tile.request.world.blocks[this.idIn(tile, x, y, z)])) return z;
    return null;
  }

  private tileAt(x: number, y: number): Tile | undefined {
    for (let step = 1; step <= tiles.COARSEST_STEP; step *= 2) {
      const tile = this.tiles.get(tiles.keyOf(tiles.squareAt(x, y, step)));
      if (tile?.object.visible) return tile;
    }
    return undefined;
  }

  private idIn({ square, contents }: Tile, x: number, y: number, z: number): number {
    const [i, j] = [Math.floor((x - square.x) / square.step), Math.floor((y - square.y) / square.step)];
    if (tiles.isBlocks(contents))
      return z > contents.top || z < tiles.bottomOf(contents) ? 0 : contents.ids[tiles.cellOf(i, j, contents.top - z)];
    const column = i + j * tiles.TILE_SIDE;
    return z > contents.heights[column]
      ? 0
      : (z > contents.bedHeights[column] ? contents.ids : contents.bedIds)[column];
  }

  private load(): void {
    if (!this.view) return;
    const { world, top, quality, focus } = this.view;
    const jobs: Job[] = [];
    for (const square of this.wanted) {
      const request = { world, top, isBare: square.step >= quality.bareStep, eye: clampHeight(floorTo(focus[2], 16)) };
      const tile = this.tiles.get(tiles.keyOf(square));
      if (!tile || !satisfies(tile, request))
        jobs.push({ key: `${world.id} ${tiles.keyOf(square)}`, run: () => this.fetch(square, request) });
    }
    this.waiting = this.loader.run(jobs, world.threads);
  }

  private async fetch(square: Square, request: Request): Promise<void> {
    const { world, top, isBare, eye } = request;
    const contents = await (square.step === 1
      ? getBlocks(world, square.x, square.y, top, eye)
      : getSurface(world, square, tiles.TILE_SIDE, top, isBare));
    const meshes = await meshInBackground({ contents, step: square.step, materials: world.blocks });
    if (world !== this.view?.world) return;

    const old = this.tiles.get(tiles.keyOf(square));
    const object = objectOf(meshes, square);
    object.visible = old?.object.visible ?? false;
    if (old) dispose(old.object);
    this.tiles.set(tiles.keyOf(square), { square, request, contents, object });
    this.object.add(object);
    this.isCoverStale = true;
  }

  /** Frees every tile that is neither shown nor wanted, which is what keeps memory flat. */
  private cover(): void {
    const shown = new Set(tiles.coverOf(this.roots, (key) => this.tiles.has(key)));
    const wanted = new Set(this.wanted.map(tiles.keyOf));
    for (const [key, { object }] of this.tiles) {
      object.visible = shown.has(key);
      if (shown.has(key) || wanted.has(key)) continue;
      dispose(object);
      this.tiles.delete(key);
    }
    this.isCoverStale = false;
    ++this.revision;
  }
}
