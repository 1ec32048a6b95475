// Anvil saves and schematics, as PrismarineJS reads them. The game itself is not run.

import minecraftData from "minecraft-data";
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import prismarineBlock from "prismarine-block";
import nbt from "prismarine-nbt";
import anvil from "prismarine-provider-anvil";
import { Schematic } from "prismarine-schematic";
import { Vec3 } from "vec3";
import { blocksOf, exported, pointsOf, rowOf, VILLAGE, VILLAGE_AREA } from "./support.js";

const RELEASE = "1.20.4";
const data = minecraftData(RELEASE);
const Block = prismarineBlock(RELEASE);

const nameOf = (stateId) => data.blocksByStateId[stateId].name;
const propertiesOf = (stateId) => Block.fromStateId(stateId, 0).getProperties();

/** Takes positions as Woglac has them. */
async function readAnvil(world, { from, to }, lift = 0) {
  const regions = new (anvil.Anvil(RELEASE))(path.join(world, "region"));
  const columns = new Map();
  const raw = [];
  for (const [x, y] of pointsOf({ from: [from[0] >> 4, from[1] >> 4, 0], to: [to[0] >> 4, to[1] >> 4, 0] })) {
    columns.set(`${x},${y}`, await regions.load(x, -1 - y));
    raw.push(nbt.simplify(await regions.loadRaw(x, -1 - y)));
    const { Status, DataVersion, xPos, zPos, isLightOn } = raw.at(-1);
    assert.deepEqual([Status, DataVersion, xPos, zPos, isLightOn], ["minecraft:full", 3700, x, -1 - y, 0]);
  }
  await regions.close();
  const read = (method) => (x, y, z) =>
    columns.get(`${x >> 4},${y >> 4}`)[method](new Vec3(x & 15, z + lift, (-1 - y) & 15));
  return { stateAt: read("getBlockStateId"), biomeAt: read("getBiome"), raw };
}

async function readSchematic(file, { from, to }) {
  const schematic = await Schematic.read(fs.readFileSync(file), RELEASE);
  const [width, length, height] = to.map((c, axis) => c - from[axis] + 1);
  assert.deepEqual(schematic.size.toArray(), [width, height, length]);
  return { stateAt: (x, y, z) => schematic.getBlockStateId(new Vec3(x - from[0], z - from[2], to[1] - y)) };
}

const READERS = { anvil: readAnvil, schem: readSchematic };

const VILLAGE_NAMES = {
  undefined: "air",
  cabbage: "potatoes",
  door: "oak_door",
  elmLeaves: "oak_leaves",
  elmLog: "oak_log",
  fence: "oak_fence",
  grass: "grass_block",
  oakLog: "oak_log",
  path: "dirt_path",
  planks: "oak_planks",
  plaster: "white_terracotta",
  roofTile: "bricks",
  slate: "deepslate",
  smoke: "cobweb",
  stoneBrick: "stone_bricks",
  tallGrass: "short_grass",
  thatch: "hay_block",
};

for (const [format, read] of Object.entries(READERS)) {
  test(`${format}: a village has every block`, async () => {
    const area = { from: VILLAGE_AREA.from.map((c) => c + 3), to: VILLAGE_AREA.to.map((c) => c - 5) };
    const { stateAt } = await read(exported(format, VILLAGE, area), area);
    const blockAt = blocksOf(VILLAGE, area);
    const states = new Set();
    for (const point of pointsOf(area)) {
      const [block, state] = [blockAt(...point), stateAt(...point)];
      if (nameOf(state) !== (VILLAGE_NAMES[block] ?? block)) assert.fail(`${block} at ${point} is ${nameOf(state)}`);
      states.add(state);
    }
    const all = (name) => [...states].filter((state) => nameOf(state) === name).map(propertiesOf);
    assert.deepEqual(all("grass_block"), [{ snowy: false }]);
    assert.deepEqual(
      all("oak_leaves").map(({ persistent, waterlogged }) => [persistent, waterlogged]),
      [[true, false]],
    );
    assert.deepEqual(new Set(all("oak_door").map(({ half }) => half)), new Set(["lower", "upper"]));
    assert.ok(all("oak_fence").some(({ north, south, east }) => north && south && !east));
  });

  test(`${format}: states become the game's own`, async () => {
    const cases = [
      ["oak_stairs[facing=y+]", "oak_stairs", { facing: "north", half: "bottom" }],
      ["oak_stairs[facing=x-,half=top]", "oak_stairs", { facing: "west", half: "top" }],
      ["stoneBrickStairs.south", "stone_brick_stairs", { facing: "south" }],
      ["oak_slab[half=top]", "oak_slab", { type: "top" }],
      ["oak_log[axis=x]", "oak_log", { axis: "x" }],
      ["oak_log[axis=y]", "oak_log", { axis: "z" }],
      ["oak_log[axis=z]", "oak_log", { axis: "y" }],
      ["torch[facing=x+]", "wall_torch", { facing: "east" }],
      ["wheat[age=3]", "wheat", { age: "3" }],
      ["beam[axis=y]", "stripped_birch_log", { axis: "z" }],
    ];
    const area = { from: [0, 0, 0], to: [2 * cases.length, 0, 0] };
    const files = { "row.woglac": rowOf(cases.map(([block]) => block)), "names.txt": "beam stripped_birch_log" };
    const { stateAt } = await read(exported(format, ["-f", "row.woglac", "--names", "names.txt"], area, files), area);
    cases.forEach(([block, name, properties], index) => {
      const state = stateAt(2 * index, 0, 0);
      assert.equal(nameOf(state), name, block);
      for (const [key, value] of Object.entries(properties))
        assert.equal(String(propertiesOf(state)[key]), value, block);
    });
  });

  test(`${format}: palettes of every width are packed rightly`, async () => {
    const counts = [1, 2, 16, 17, 33, 65, 129, 257, 300];
    const names = data.blocksArray
      .map(({ name }) => name)
      .filter((name) => name !== "air")
      .slice(0, 300);
    const source = `Float3 p = worldPos();
Float count = ${counts.map((count, index) => `p::x() < ${16 * index + 16} ? ${count} : `).join("")}1;
Float i = mod(p::x() + 16 * p::y() + 256 * p::z(), count);
export Block resultBlock = ${names.map((name, index) => `i == ${index} ? block.minecraft.${name} : `).join("")}block.air;`;
    const area = { from: [0, 0, 0], to: [16 * counts.length - 1, 15, 15] };
    const { stateAt } = await read(exported(format, ["-f", "many.woglac"], area, { "many.woglac": source }), area);
    for (const [x, y, z] of pointsOf(area))
      assert.equal(
        nameOf(stateAt(x, y, z)).replace("wall_torch", "torch"),
        names[(x + 16 * y + 256 * z) % counts[x >> 4]].replace("wall_torch", "torch"),
      );
  });
}

test("level.dat starts players on the ground, in a void with the export in it", async () => {
  const world = exported("anvil", [...VILLAGE, "--lift", "-32"], VILLAGE_AREA);
  const level = await anvil.level.readLevel(path.join(world, "level.dat"));
  assert.deepEqual([level.DataVersion, level.version, level.LevelName], [3700, 19133, "out"]);
  assert.equal(level.WorldGenSettings.dimensions["minecraft:overworld"].generator.type, "minecraft:flat");
  const { stateAt } = await readAnvil(world, VILLAGE_AREA, -32);
  const [x, y, z] = [level.SpawnX, -1 - level.SpawnZ, level.SpawnY + 32];
  assert.match(nameOf(stateAt(x, y, z - 1)), /grass_block|dirt_path/);
  assert.equal(nameOf(stateAt(x, y, z + 1)), "air");
});

test("chests are block entities, and an area above the sky is lowered", async () => {
  const area = { from: [-3, 0, 1000], to: [3, 20, 1001] };
  const files = {
    "w.woglac": "export Block resultBlock = worldPos() == float3(-2, 17, 1001) ? block.chest : block.air;",
  };
  const { raw } = await readAnvil(exported("anvil", ["-f", "w.woglac"], area, files), area);
  assert.deepEqual(
    raw.flatMap((column) => column.block_entities),
    [{ id: "minecraft:chest", x: -2, y: 313, z: -18 }],
  );
});

test("biomes come from a Block, a Float or a biome map", async () => {
  const files = {
    "w.woglac": `Float3 p = worldPos();
export Block resultBlock = block.stone;
export Block named = p::z() < 4 ? block.lushCaves : p::y() < 8 ? block.biome.desert : block.glade;
Float numbered = p::x() < 4 ? 1 : 2;
Float heat = 0;
biome desert { condition heat = 5 +- 1; }
biome swamp { condition heat = 0 +- 1; }`,
    "names.txt": "biome.glade flower_forest\nbiome.1 badlands\nbiome.2 minecraft:river\n",
  };
  const area = { from: [0, 0, 0], to: [15, 15, 15] };
  const biomesAt = async (subject, points) => {
    const world = exported("anvil", ["-f", "w.woglac", "--names", "names.txt", "--biomes", subject], area, files);
    const { biomeAt } = await readAnvil(world, area);
    return points.map((point) => data.biomes[biomeAt(...point)].name).join();
  };
  assert.equal(
    await biomesAt("named", [
      [0, 0, 3],
      [0, 7, 4],
      [0, 8, 4],
      [0, 8, 200],
    ]),
    "lush_caves,desert,flower_forest,flower_forest",
  );
  assert.equal(
    await biomesAt("numbered", [
      [3, 0, 0],
      [4, 0, 0],
    ]),
    "badlands,river",
  );
  assert.equal(await biomesAt("biome", [[0, 0, 0]]), "swamp");
});
