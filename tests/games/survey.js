// What Luanti's own server finds in a world.

import assert from "node:assert/strict";
import fs from "node:fs";
import { askServer, pointsOf } from "./support.js";

/** Nothing may flow or grow while the server looks. */
const STILL = "liquid_update = 100000\nabm_interval = 100000\n";

/** Takes and gives positions as Woglac has them. */
export function survey(world, { from, to }, { lift = 0, margin = 16, activates = false, settings = "" } = {}) {
  const inLuanti = ([x, y, z]) => ({ x, y: z + lift, z: y });
  const mod = {
    "init.lua": fs.readFileSync(new URL("survey.lua", import.meta.url)),
    "job.json": JSON.stringify({ low: inLuanti(from), high: inLuanti(to), margin, activates }),
  };
  const { runs, containers, spawn, ...rest } = askServer(world, mod, STILL + settings);
  const nodes = runs.flatMap((run) => Array(run.count).fill(run));
  const [width, , height] = to.map((c, axis) => c - from[axis] + 1);
  return {
    ...rest,
    at: (x, y, z) => nodes[x - from[0] + width * (z - from[2] + height * (y - from[1]))],
    containerAt: (x, y, z) => containers?.[`(${x},${z + lift},${y})`],
    spawn: [spawn.x, spawn.z, spawn.y - lift],
  };
}

const VILLAGE_NODES = {
  air: "air",
  undefined: "air",
  cabbage: "default:fern_2",
  cobblestone: "default:cobble",
  dirt: "default:dirt",
  door: "doors:door_wood_a",
  elmLeaves: "default:leaves",
  elmLog: "default:tree",
  farmland: "farming:soil_wet",
  fence: "default:fence_wood",
  glass: "default:glass",
  grass: "default:dirt_with_grass",
  gravel: "default:gravel",
  lantern: "default:meselamp",
  oakLog: "default:tree",
  path: "default:dry_dirt",
  planks: "default:wood",
  plaster: "default:clay",
  poppy: "flowers:rose",
  roofTile: "default:brick",
  sand: "default:sand",
  slate: "default:permafrost_with_stones",
  smoke: "wool:white",
  stone: "default:stone",
  stoneBrick: "default:stonebrick",
  tallGrass: "default:grass_5",
  thatch: "farming:straw",
  water: "default:water_source",
  wheat: "farming:wheat_8",
};

/** Compares each node with the pipe's block, and the light with what the server would compute. */
export function checkVillage(found, blockAt, area) {
  const kinds = new Set();
  for (const [x, y, z] of pointsOf(area)) {
    const block = blockAt(x, y, z);
    kinds.add(block);
    const expected = block === "door" && blockAt(x, y, z - 1) === "door" ? "doors:hidden" : VILLAGE_NODES[block];
    if (found.at(x, y, z).name !== expected) assert.fail(`${block} at ${[x, y, z]} is ${found.at(x, y, z).name}`);
  }
  assert.ok(kinds.size > 25);
  assert.equal(found.light.wrong, 0);
  assert.ok(found.light.shaded > 10000 && found.light.glowing > 10000);
}
