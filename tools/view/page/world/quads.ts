import type { Colour, Vector } from "../api";

/** Four corners for each quad, anticlockwise as seen from its front. Colours are sRGB. */
export interface Quads {
  positions: Float32Array;
  normals: Int8Array;
  colours: Uint8Array;
  indices: Uint32Array;
}

export interface Meshes {
  opaque: Quads;
  clear: Quads;
}

/** A face's axes: it looks along `axis`, and `u` × `v` is its normal. */
export interface Facing {
  normal: Vector;
  axis: number;
  u: number;
  v: number;
}

export const EAST: Facing = { normal: [1, 0, 0], axis: 0, u: 1, v: 2 };
export const WEST: Facing = { normal: [-1, 0, 0], axis: 0, u: 2, v: 1 };
export const NORTH: Facing = { normal: [0, 1, 0], axis: 1, u: 2, v: 0 };
export const SOUTH: Facing = { normal: [0, -1, 0], axis: 1, u: 0, v: 2 };
export const UP: Facing = { normal: [0, 0, 1], axis: 2, u: 0, v: 1 };
export const DOWN: Facing = { normal: [0, 0, -1], axis: 2, u: 1, v: 0 };

/** Of a face's corners along its u and v. */
export const CORNERS = [
  [0, 0],
  [1, 0],
  [1, 1],
  [0, 1],
];
export const UNSHADED = [1, 1, 1, 1];

export class QuadList {
  private readonly positions: number[] = [];
  private readonly normals: number[] = [];
  private readonly colours: number[] = [];
  private readonly indices: number[] = [];

  add(corners: Vector[], normal: Vector, colour: Colour, shades = UNSHADED): void {
    // The diagonal joins the brighter corners, or a dark one would streak across the quad.
    const first = this.positions.length / 3;
    const turn = shades[0] + shades[2] < shades[1] + shades[3] ? 1 : 0;
    for (const corner of [0, 1, 2, 0, 2, 3]) this.indices.push(first + ((corner + turn) % 4));
    corners.forEach((corner, i) => {
      this.positions.push(corner[0], corner[1], corner[2]);
      this.normals.push(normal[0] * 127, normal[1] * 127, normal[2] * 127, 0);
      this.colours.push(colour[0] * shades[i], colour[1] * shades[i], colour[2] * shades[i], colour[3]);
    });
  }

  /** One face of the box between two corners. */
  addFace(low: Vector, high: Vector, { normal, axis, u, v }: Facing, colour: Colour, shades = UNSHADED): void {
    const corners = CORNERS.map(([alongU, alongV]) => {
      const corner: Vector = [0, 0, 0];
      corner[axis] = (normal[axis] > 0 ? high : low)[axis];
      corner[u] = (alongU ? high : low)[u];
      corner[v] = (alongV ? high : low)[v];
      return corner;
    });
    this.add(corners, normal, colour, shades);
  }

  finish(): Quads {
    return {
      positions: new Float32Array(this.positions),
      normals: new Int8Array(this.normals),
      colours: new Uint8Array(this.colours),
      indices: new Uint32Array(this.indices),
    };
  }
}
