// The script of a worker that turns tiles into quads.

import type { Material } from "../api";
import { meshBlocks } from "./block_mesh";
import type { Quads } from "./quads";
import { meshSurface } from "./surface_mesh";
import { type Contents, isBlocks } from "./tiles";

export interface Order {
  contents: Contents;
  step: number;
  materials: Material[];
}

function buffersOf({ positions, normals, colours, indices }: Quads): Transferable[] {
  return [positions.buffer, normals.buffer, colours.buffer, indices.buffer];
}

self.addEventListener("message", ({ data: { contents, step, materials } }: MessageEvent<Order>) => {
  const meshes = isBlocks(contents) ? meshBlocks(contents, materials) : meshSurface(contents, step, materials);
  self.postMessage(meshes, { transfer: [...buffersOf(meshes.opaque), ...buffersOf(meshes.clear)] });
});
