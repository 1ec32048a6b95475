import type { Order } from "./mesher";
import type { Meshes } from "./quads";

/** There come to be as many as the loader runs jobs at once. */
const idle: Worker[] = [];

export function meshInBackground(order: Order): Promise<Meshes> {
  const worker = idle.pop() ?? new Worker("mesher.js", { type: "module" });
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }: MessageEvent<Meshes>) => {
      idle.push(worker);
      resolve(data);
    };
    worker.onerror = (event) => {
      worker.terminate();
      reject(new Error(`a tile could not be meshed: ${event.message}`));
    };
    worker.postMessage(order);
  });
}
