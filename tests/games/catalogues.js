// Makes the catalogues in tools/games/data from the games' own facts. Run it to write them again.

import minecraftData from "minecraft-data";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import prismarineBlock from "prismarine-block";
import { askServer, ROOT, scratchFolder, write } from "./support.js";

export const DATA = path.join(ROOT, "tools/games/data");

/** The key of the first test that a name passes. */
function classify(name, patterns) {
  return Object.keys(patterns).find((key) => patterns[key].test(name));
}

function pairs(object) {
  return Object.entries(object).flatMap(([key, value]) => (value ? [`${key}=${value}`] : []));
}

/** Lists the names under a heading for each description. */
function catalogue(credit, entries) {
  const groups = new Map();
  for (const [name, words] of entries.sort(([a], [b]) => (a < b ? -1 : 1))) {
    const heading = ["=", ...words].join(" ");
    groups.set(heading, [...(groups.get(heading) ?? []), name]);
  }
  const wrapped = (names) => names.join(" ").replace(/(.{1,119})(?: |$)/g, "$1\n");
  const body = [...groups].map(([heading, names]) => `\n${heading}\n${wrapped(names)}`).join("");
  return `# ${credit}\n# Made by tests/games/catalogues.js; catalogue.h explains the format.\n${body}`;
}

function minecraftBody(block, state) {
  if (/^(water|lava|bubble_column|powder_snow|(soul_)?fire)$/.test(block.name)) return "liquid";
  if (state.shapes.length === 0) return "open";
  if (/_leaves$/.test(block.name)) return "leaves";
  if (/^(grass_block|(coarse_)?dirt|dirt_path|podzol|mycelium|(red_)?sand|gravel|stone|snow_block)$/.test(block.name))
    return "ground";
  return state.shapes.join() === "0,0,0,1,1,1" ? "cube" : "part";
}

function minecraftBlocks() {
  const Block = prismarineBlock("1.20.4");
  const entries = minecraftData("1.20.4").blocksArray.map((block) => {
    const state = Block.fromStateId(block.defaultState, 0);
    const values = Object.fromEntries(block.states.map(({ name, values }) => [name, values ?? ["false", "true"]]));
    const fits = classify(block.name, {
      front: /^(ladder|furnace|(trapped_|ender_)?chest)$/,
      back: /_stairs$/,
      torch: /^(soul_|redstone_)?torch$/,
      lantern: /^(soul_)?lantern$/,
      links: /(_fence|_pane|_wall|^iron_bars|^vine)$/,
    });
    const entity = classify(block.name, {
      chest: /^chest$/,
      trapped_chest: /^trapped_chest$/,
      ender_chest: /^ender_chest$/,
      mob_spawner: /^spawner$/,
      bed: /_bed$/,
      banner: /_banner$/,
      hanging_sign: /_hanging_sign$/,
      sign: /_sign$/,
      shulker_box: /shulker_box$/,
      bell: /^bell$/,
    });
    const facts = { body: minecraftBody(block, state), fits: values.half?.includes("upper") ? "pair" : fits, entity };
    const properties = Object.entries(values).map(([key, all]) => {
      const usual = String(state.getProperties()[key]);
      return `${key}=${[usual, ...all.filter((value) => value !== usual)].join("|")}`;
    });
    return [`minecraft:${block.name}`, [...pairs(facts), ...properties]];
  });
  return catalogue("The blocks of Minecraft 1.20.4, from PrismarineJS's minecraft-data (MIT).", entries);
}

function minecraftBiomes() {
  const entries = minecraftData("1.20.4").biomesArray.map(({ name }) => [`minecraft:${name}`, []]);
  return catalogue("The biomes of Minecraft 1.20.4, from PrismarineJS's minecraft-data (MIT).", entries);
}

function luantiBody(name, node) {
  if (node.liquidtype !== "none" || name.startsWith("fire:")) return "liquid";
  if (!node.walkable || node.buildable_to) return "open";
  if (node.groups?.leaves) return "leaves";
  if (/^default:((dry_)?dirt.*|(.*_)?sand|gravel|stone|snowblock)$/.test(name)) return "ground";
  return /^(normal|glasslike)/.test(node.drawtype) && !name.includes("chest") ? "cube" : "part";
}

function luantiTurns(name, node) {
  if (node.paramtype2 === "wallmounted") return "wall";
  if (node.paramtype2 !== "facedir") return undefined;
  if (node.groups?.tree || name === "default:cactus") return "axis";
  return /^(stairs:|doors:|beds:|xpanes:.*door)/.test(name) ? "back" : "front";
}

function luantiNodes() {
  const world = scratchFolder();
  write(world, { "world.mt": "gameid = minetest\nbackend = dummy\n" });
  const nodes = askServer(world, { "init.lua": fs.readFileSync(new URL("dump_nodes.lua", import.meta.url)) });
  delete nodes.ignore;
  const entries = Object.entries(nodes).map(([name, node]) => {
    const facts = {
      body: luantiBody(name, node),
      fits: classify(name, {
        pair: /^(doors|xpanes):door_.*_[ab]$/,
        front: /^default:(ladder_.*|furnace|chest)$/,
        back: /^stairs:stair_/,
        torch: /^default:torch$/,
      }),
      light: node.paramtype === "light" && (node.sunlight_propagates ? "sunny" : "clear"),
      glow: node.light_source,
      turns: luantiTurns(name, node),
      param2: node.place_param2,
      holds: node.holds_items && (name === "default:chest" ? "chest" : "items"),
    };
    return [name, pairs(facts)];
  });
  return catalogue("The nodes of Minetest Game 5.6.1, as its server reports them.", entries);
}

export const CATALOGUES = {
  "luanti_nodes.txt": luantiNodes,
  "minecraft_biomes.txt": minecraftBiomes,
  "minecraft_blocks.txt": minecraftBlocks,
};

if (process.argv[1] === fileURLToPath(import.meta.url))
  for (const [name, make] of Object.entries(CATALOGUES)) write(DATA, { [name]: make() });
