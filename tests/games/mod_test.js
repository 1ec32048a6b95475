// The mod in examples/luanti, in Luanti's own server.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { blocksOf, ROOT, runServer, scratchFolder, VILLAGE, VILLAGE_AREA, write } from "./support.js";
import { checkVillage, survey } from "./survey.js";

const LIBRARY = process.env.LIBWOGLAC ?? path.join(ROOT, "build/libwoglac.so");
const settings = `secure.trusted_mods = woglac\nsecure.woglac_library = ${LIBRARY}\n`;

function worldOf(files) {
  const world = scratchFolder();
  write(world, { "world.mt": "gameid = minetest\nbackend = sqlite3\n", ...files });
  fs.cpSync(path.join(ROOT, "examples/luanti/woglac"), path.join(world, "worldmods/woglac"), { recursive: true });
  return world;
}

test("a village has every node and the right light", () => {
  const world = worldOf({ "woglac.conf": `source = ${VILLAGE[1]}\nseed = 52\nlift = -96\n` });
  const found = survey(world, VILLAGE_AREA, { lift: -96, settings });
  checkVillage(found, blocksOf(VILLAGE, VILLAGE_AREA), VILLAGE_AREA);

  const [x, y, z] = found.spawn;
  const blockAt = blocksOf(VILLAGE, { from: found.spawn, to: found.spawn });
  assert.match(blockAt(x, y, z - 1), /grass|sand|gravel|path/);
  assert.match(blockAt(x, y, z + 1), /air|undefined/);
});

test("a world's own table and inputs count, and chests on markers get loot", () => {
  const world = worldOf({
    "woglac.conf": "\ufeff# My world\r\n\r\nseed = 18446744073709551615\r\nset.ground = 3\r\n",
    "names.txt": "rock default:desert_stone\n",
    "world.woglac": `input Float ground = 0;
component hoard {
  node (0, 0, 0) entry;
  node (100, 0, 0) treasure { pragma marker; }
  block (0, 0, 0) = block.chest;
  block (100, 0, 0) = block.chest;
}
rule Hoard { rule -> hoard::entry; }
Block land = worldPos()::z() < ground ? (rand2D(#1) < 0.5 ? block.rock : block.sand) : block.air;
export Block resultBlock = spawn2D(Hoard, ~8, #2, ground, worldPos2D() == float2(0)) ?: land;`,
  });
  const area = { from: [0, 0, 0], to: [100, 3, 3] };
  const found = survey(world, area, { margin: 0, settings });
  const blockAt = blocksOf(["-f", path.join(world, "world.woglac"), "--seed", "-1", "--set", "ground=3"], area);
  for (let x = 0; x <= 100; x++)
    assert.equal(found.at(x, 1, 2).name, { rock: "default:desert_stone", sand: "default:sand" }[blockAt(x, 1, 2)]);
  assert.deepEqual(found.containerAt(0, 0, 3), { slots: 32, items: "" });
  assert.match(found.containerAt(100, 0, 3).items, /default:gold_ingot/);
});

test("each mistake stops the server with its cause, before anything is generated", () => {
  const source = "export Block resultBlock = block.stone;";
  for (const [files, cause, trusted = settings] of [
    [{ "world.woglac": source }, /secure\.trusted_mods/, ""],
    [{}, /world\.woglac/],
    [{ "world.woglac": "export Block resultBlock = nothing;" }, /world\.woglac:1:28: error/],
    [{ "world.woglac": source, "names.txt": "stone mine:rock" }, /no node 'mine:rock'/],
    [{ "world.woglac": source, "names.txt": "\nstone" }, /names\.txt:2:1: error/],
    [{ "world.woglac": source, "woglac.conf": "sead = 1" }, /no setting 'sead'/],
  ]) {
    const { status, log } = runServer(
      worldOf(files),
      { "init.lua": "minetest.after(0, minetest.request_shutdown)" },
      trusted,
    );
    assert.equal(status, 1);
    assert.match(log, cause);
  }
});
