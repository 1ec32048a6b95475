// The faces of a tile of blocks, with ambient occlusion at their corners. Equal faces in a row become one quad.

import { type Blocks, type Colour, FLOOR, type Material, type Vector } from "../api";
import { DEEPEST_BED, isOpaque, isVisible, submerged } from "../materials";
import { CORNERS, DOWN, EAST, type Facing, type Meshes, NORTH, QuadList, SOUTH, UP, WEST } from "./quads";
import { BORDERED_SIDE, bottomOf, cellOf, LAYER_CELLS, TILE_SIDE } from "./tiles";

/** From a cell to the next along each axis. */
const STRIDES = [1, BORDERED_SIDE, -LAYER_CELLS];
/** By how many of a corner's three neighbours are opaque. */
const CORNER_SHADES = [1, 0.8, 0.67, 0.55];
/** Closes the caves that go on below what was sent. */
const DEPTHS: Material = { name: "", colour: [22, 22, 28, 255], form: "solid" };
const MOST_LAYERS = 512;

class BlockMesher {
  private readonly opaque = new QuadList();
  private readonly clear = new QuadList();
  /** With a layer of air above. Only the top of the lowest layer is drawn. */
  private readonly ids: Uint32Array;
  private readonly layers: number;
  private readonly materials: Material[];
  /** By ID. */
  private readonly hides: Uint8Array;
  private readonly isCube: Uint8Array;
  /** For each cell, how many blocks of liquid reach down to it. */
  private readonly depths: Uint8Array;

  constructor(
    private readonly blocks: Blocks,
    materials: Material[],
  ) {
    this.materials = [...materials, DEPTHS];
    this.hides = Uint8Array.from(this.materials, (material) => Number(isOpaque(material)));
    this.isCube = Uint8Array.from(this.materials, (material) =>
      Number(isVisible(material) && material.form !== "slight"),
    );
    this.layers = blocks.ids.length / LAYER_CELLS;
    this.ids = new Uint32Array(blocks.ids.length + 2 * LAYER_CELLS);
    this.ids.set(blocks.ids, LAYER_CELLS);
    const endsInGround = this.layers < MOST_LAYERS && bottomOf(blocks) > FLOOR;
    if (endsInGround) this.ids.fill(materials.length, LAYER_CELLS + blocks.ids.length);

    const isLiquid = this.materials.map((material) => material.form === "liquid");
    this.depths = new Uint8Array(this.ids.length);
    for (let cell = LAYER_CELLS; cell < this.ids.length; ++cell)
      if (isLiquid[this.ids[cell]]) this.depths[cell] = Math.min(this.depths[cell - LAYER_CELLS] + 1, DEEPEST_BED);
  }

  run(): Meshes {
    for (let layer = 1; layer <= this.layers; ++layer) {
      for (const facing of [EAST, WEST, NORTH, SOUTH, UP, DOWN]) this.addFaces(layer, facing);
      this.addPlants(layer);
    }
    this.addFaces(this.layers + 1, UP);
    return { opaque: this.opaque.finish(), clear: this.clear.finish() };
  }

  private addFaces(layer: number, facing: Facing): void {
    const along = facing.axis === 0 ? 1 : 0;
    const toFront = STRIDES[facing.axis] * facing.normal[facing.axis];
    const z = this.blocks.top + 1 - layer;
    for (let row = 0; row < TILE_SIDE; ++row) {
      const first = along === 0 ? cellOf(0, row, layer) : cellOf(row, 0, layer);
      for (let start = 0, end = 1; start < TILE_SIDE; start = end++) {
        const cell = first + start * STRIDES[along];
        const look = this.lookOf(cell, cell + toFront, facing);
        if (look < 0) continue;
        for (let next = cell + STRIDES[along]; end < TILE_SIDE; ++end, next += STRIDES[along])
          if (this.lookOf(next, next + toFront, facing) !== look) break;
        const low: Vector = along === 0 ? [start, row, z] : [row, start, z];
        const high: Vector = along === 0 ? [end, row + 1, z + 1] : [row + 1, end, z + 1];
        this.addFace(low, high, facing, cell, cell + toFront);
      }
    }
  }

  /** A number that is the same for faces that look the same, or -1 if there is no face. */
  private lookOf(cell: number, front: number, facing: Facing): number {
    const id = this.ids[cell];
    const frontId = this.ids[front];
    if (!this.isCube[id] || this.hides[frontId] || frontId === id) return -1;
    if (!this.hides[id]) return this.depths[cell] > 0 && this.isCube[frontId] ? -1 : id;
    return ((this.occlusionAt(front, facing) * 64 + this.depths[front]) << 17) + id;
  }

  /** Two bits for each corner. */
  private occlusionAt(front: number, { u, v }: Facing): number {
    let bits = 0;
    for (let corner = 0; corner < 4; ++corner) {
      const toU = (2 * CORNERS[corner][0] - 1) * STRIDES[u];
      const toV = (2 * CORNERS[corner][1] - 1) * STRIDES[v];
      const sides = this.hides[this.ids[front + toU]] + this.hides[this.ids[front + toV]];
      bits |= (sides === 2 ? 3 : sides + this.hides[this.ids[front + toU + toV]]) << (2 * corner);
    }
    return bits;
  }

  private addFace(low: Vector, high: Vector, facing: Facing, cell: number, front: number): void {
    const { colour } = this.materials[this.ids[cell]];
    if (!this.hides[this.ids[cell]]) return this.clear.addFace(low, high, facing, colour);
    const bits = this.occlusionAt(front, facing);
    const shades = [0, 2, 4, 6].map((shift) => CORNER_SHADES[(bits >> shift) & 3]);
    const seen = submerged(colour, this.materials[this.ids[front]].colour, this.depths[front]);
    this.opaque.addFace(low, high, facing, seen, shades);
  }

  private addPlants(layer: number): void {
    for (let y = 0; y < TILE_SIDE; ++y) {
      for (let x = 0; x < TILE_SIDE; ++x) {
        const id = this.ids[cellOf(x, y, layer)];
        if (this.isCube[id] || !isVisible(this.materials[id])) continue;
        const hangs = this.ids[cellOf(x, y, layer - 1)] !== 0 && this.ids[cellOf(x, y, layer - 1)] !== 1;
        this.addTuft([x + 0.5, y + 0.5, this.blocks.top + 1 - layer], hangs ? 1 : 0.6, this.materials[id].colour);
      }
    }
  }

  /** Two crossed blades that widen upwards, lit like the ground. */
  private addTuft([x, y, z]: Vector, height: number, colour: Colour): void {
    for (const [dx, dy] of [
      [1, 1],
      [-1, -1],
      [1, -1],
      [-1, 1],
    ]) {
      const at = (reach: number, up: number): Vector => [x + dx * reach, y + dy * reach, z + up];
      const corners = [at(-0.05, 0), at(0.05, 0), at(0.17, height), at(-0.17, height)];
      this.opaque.add(corners, UP.normal, colour, [0.7, 0.7, 1, 1]);
    }
  }
}

export function meshBlocks(blocks: Blocks, materials: Material[]): Meshes {
  return new BlockMesher(blocks, materials).run();
}
