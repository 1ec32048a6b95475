import type { Detail } from "../state";

export interface Quality {
  /** In blocks. */
  horizon: number;
  /** See `planTiles`. */
  sharpness: number;
  /** From this step on, tiles leave out structures, which would all have to be grown. */
  bareStep: number;
  /** How far from the eye there are shadows, in blocks. */
  shadowReach: number;
  /** At most this many pixels are drawn for each of the page's, along each axis. */
  pixelRatio: number;
}

export const QUALITIES: Record<Detail, Quality> = {
  low: { horizon: 4000, sharpness: 0.8, bareStep: 4, shadowReach: 0, pixelRatio: 1 },
  medium: { horizon: 6000, sharpness: 1.8, bareStep: 8, shadowReach: 170, pixelRatio: 1.5 },
  high: { horizon: 8000, sharpness: 3.5, bareStep: 8, shadowReach: 340, pixelRatio: 2 },
};
