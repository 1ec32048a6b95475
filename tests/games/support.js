// The executable, and Debian's Luanti server, for the tests of the exports and the mod.

import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const WOGLAC = process.env.WOGLAC ?? path.join(ROOT, "build/woglac");

const SCRATCH = fs.mkdtempSync(path.join(os.tmpdir(), "woglac-games-"));
process.on("exit", () => fs.rmSync(SCRATCH, { recursive: true }));

/** A folder that goes when the process ends. */
export function scratchFolder() {
  return fs.mkdtempSync(SCRATCH + path.sep);
}

export function write(folder, files) {
  for (const [name, contents] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), contents);
  }
}

export function woglac(args, input = "") {
  return execFileSync(WOGLAC, args, { input, stdio: "pipe", maxBuffer: 1 << 30 });
}

export function* pointsOf({ from, to }, step = 1) {
  for (let z = from[2]; z <= to[2]; z += step)
    for (let y = from[1]; y <= to[1]; y += step) for (let x = from[0]; x <= to[0]; x += step) yield [x, y, z];
}

export function flagsOf({ from, to }) {
  return ["--from", from.join(), "--to", to.join()];
}

/** Asks the pipe for an area and a chunk around it, and gives a function from a position to its UID. */
export function blocksOf(program, { from, to }, name = "resultBlock") {
  const flags = [...program, "--autoMapping"];
  const info = woglac(flags, "getInfo\n").toString();
  const ids = JSON.parse(info.slice(info.indexOf("{"))).blocks;
  const uids = Object.fromEntries(Object.entries(ids).map(([uid, id]) => [id, uid.slice("block.".length)]));

  const origins = [...pointsOf({ from: from.map((c) => (c & ~15) - 16), to: to.map((c) => c + 16) }, 16)];
  const replies = woglac(flags, origins.map((origin) => `getData ${origin.join(" ")} ${name} Block\n`).join(""));
  const chunks = new Map();
  for (let at = 0; at < replies.length;) {
    const start = replies.indexOf("\n", at) + 1;
    const header = replies.toString("utf8", at, start).trim().split(" ");
    at = start + Number(header.at(-1));
    chunks.set(header.slice(1, 4).join(), replies.subarray(start, at));
  }
  return (x, y, z) => {
    const chunk = chunks.get(`${x & ~15},${y & ~15},${z & ~15}`);
    return uids[chunk.readUInt16LE((2 * ((x & 15) + 16 * (y & 15) + 256 * (z & 15))) % chunk.length)];
  };
}

/** Runs the server on a world, with a mod of these files, until that shuts it down. */
export function runServer(world, mod, settings = "") {
  const home = scratchFolder();
  write(path.join(world, "worldmods/check"), { "mod.conf": "name = check\n", ...mod });
  write(home, {
    "test.conf": `bind_address = 127.0.0.1
ipv6_server = false
server_announce = false
port = ${20000 + (process.pid % 10000)}
${settings}`,
  });
  // Debian's wrapper would force the system's configuration and log.
  const args = ["--world", world, "--config", path.join(home, "test.conf"), "--logfile", ""];
  const options = { env: { ...process.env, HOME: home }, encoding: "utf8", timeout: 600000 };
  const { status, stdout, stderr, error } = spawnSync("/usr/lib/minetest/minetestserver", args, options);
  if (error) throw error;
  return { status, log: stdout + stderr };
}

/** The same for a mod that must leave its findings in the world's `result.json`. */
export function askServer(world, mod, settings) {
  const { status, log } = runServer(world, mod, settings);
  if (status !== 0 || log.includes("ERROR")) throw new Error(log);
  return JSON.parse(fs.readFileSync(path.join(world, "result.json"), "utf8"));
}

export const VILLAGE = ["-f", path.join(ROOT, "examples/village.woglac"), "--seed", "52"];
export const VILLAGE_AREA = { from: [-144, -304, 64], to: [15, -145, 159] };

/** A program with these blocks at x = 0, 2, 4 and so on, on a floor of stone. */
export function rowOf(blocks) {
  const choices = blocks.map((block, index) => `x == ${2 * index} ? block.${block} : `).join("");
  return `Float x = worldPos()::x(); Float y = worldPos()::y(); Float z = worldPos()::z();
export Block resultBlock = z < 0 ? block.stone : z > 0 || y != 0 ? block.air : ${choices}block.air;\n`;
}

/** Exports into a new folder, with these files in it, and gives the path of the result. */
export function exported(format, flags, area, files = {}) {
  const folder = scratchFolder();
  write(folder, files);
  woglac(["export", "-d", folder, ...flags, "--format", format, ...flagsOf(area), "-o", path.join(folder, "out")]);
  return path.join(folder, "out");
}
