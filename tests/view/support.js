// A viewer and a browser to look at it with, for tests and the benchmark. WOGLAC names the executable.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import readline from "node:readline";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const WOGLAC = process.env.WOGLAC ?? path.join(ROOT, "build/woglac");

/** A folder of files with `woglac view` running in it. */
export class Studio {
  folder = fs.mkdtempSync(path.join(os.tmpdir(), "woglac-view-"));

  /** As editors do it, by renaming. */
  save(name, contents) {
    fs.writeFileSync(path.join(this.folder, "draft"), contents);
    fs.renameSync(path.join(this.folder, "draft"), path.join(this.folder, name));
  }

  async start(args, env = process.env) {
    this.server = spawn(WOGLAC, ["view", ...args], { cwd: this.folder, env, stdio: ["ignore", "pipe", "pipe"] });
    this.errors = "";
    this.server.stderr.on("data", (text) => (this.errors += text));
    for await (const line of readline.createInterface(this.server.stdout)) return (this.url = line);
    await once(this.server, "close");
    throw new Error(this.errors);
  }

  async stop() {
    if (!this.server || this.server.exitCode !== null || this.server.signalCode !== null) return;
    this.server.kill();
    await once(this.server, "close");
  }

  async remove() {
    await this.stop();
    fs.rmSync(this.folder, { recursive: true });
  }

  get residentMib() {
    return Number(/VmRSS:\s*(\d+)/.exec(fs.readFileSync(`/proc/${this.server.pid}/status`, "utf8"))[1]) / 1024;
  }
}

/** Serves `w.woglac`, among these files, until the test ends. */
export async function serve(test, files, args = []) {
  const studio = new Studio();
  test.after(() => studio.remove());
  for (const [name, contents] of Object.entries(files)) studio.save(name, contents);
  await studio.start(["-f", "w.woglac", "--port", "0", "--noBrowser", ...args]);
  return studio;
}

export function launchBrowser(args = []) {
  return chromium.launch({
    executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
    args: ["--enable-unsafe-swiftshader", "--disable-quic", ...args],
  });
}

/** Waits for a state that lasts through a poll of the server and an update of the URL, and so is not left over. */
export async function settle(page, state = "ready") {
  await page.evaluate(() => (window.settledFrames = 0));
  await page.waitForFunction((wanted) => {
    if (document.getElementById("status").dataset.state !== wanted) window.settledFrames = 0;
    return ++window.settledFrames > 30;
  }, state);
}

/** What is on the screen: a function from a pixel to its red, green and blue. */
export async function look(page) {
  const { data, width } = PNG.sync.read(await page.screenshot());
  return (x, y) => [...data.subarray(4 * (x + y * width), 4 * (x + y * width) + 3)];
}

/** The name of the colour that a pixel is closest to in hue, whatever the light. */
export function hueOf([red, green, blue]) {
  const [least, most] = [Math.min(red, green, blue), Math.max(red, green, blue)];
  if (blue > 200 && green > red && red > 60 && blue > green) return "sky";
  if (most - least < 0.25 * most) return "grey";
  const isStrong = (channel) => channel - least > 0.6 * (most - least);
  const names = { r: "red", g: "green", b: "blue", rg: "yellow", rb: "magenta", gb: "cyan" };
  return names[[..."rgb"].filter((_, i) => isStrong([red, green, blue][i])).join("")];
}

export const CENTRE = [400, 250];

/** Gives a function that opens a URL for as long as a test runs. An exception in the page fails the test. */
export function useBrowser(args) {
  let browser;
  after(async () => (await browser)?.close());
  return async (test, url) => visit(test, await (browser ??= launchBrowser(args)), url);
}

async function visit(test, browser, url) {
  const context = await browser.newContext({ viewport: { width: 2 * CENTRE[0], height: 2 * CENTRE[1] } });
  const faults = [];
  test.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  const page = await context.newPage();
  page.setDefaultTimeout(120_000);
  page.on("pageerror", (error) => faults.push(error.message));
  await page.goto(url);
  await settle(page);
  return page;
}

export async function hueAt(page, pixel = CENTRE) {
  return hueOf((await look(page))(...pixel));
}

/** The numbers of a field in the URL's fragment. */
export function numbersInUrl(page, name) {
  return new URLSearchParams(new URL(page.url()).hash.slice(1)).get(name).split(",").map(Number);
}

export function waitForText(page, selector, text) {
  return page.locator(selector, { hasText: text }).waitFor();
}

export const PALETTE = "red #ff0000\ngreen #00ff00\nblue #0000ff\nyellow #ffff00\nmagenta #ff00ff\ncyan #00ffff\n";

/** A plain whose top is at z = 10, red to the west of x = 0 and green to the east, with a yellow post at (200, 40). */
export const PLAIN = `
  input Float level = 10;
  input Bool isPainted = false;
  input Block paint = block.magenta;
  Float x = worldPos2D()::x();
  Float z = worldPos()::z();
  Bool isEast = x >= 0;
  biome west { condition !isEast; }
  biome east { condition isEast; }
  component post { node (0, 0, 0) foot; block (-3, -3, 0) (3, 3, 5) = block.yellow; }
  rule Post { rule -> post::foot; }
  export Block resultBlock = spawn2D(Post, 1, #1, level + 1, worldPos2D() == float2(200, 40)) ?:
    z > level ? block.air : isPainted ? paint : isEast ? block.green : block.red;
`;

export function servePlain(test, source = PLAIN) {
  return serve(test, { "w.woglac": source, "rgb.txt": PALETTE }, ["--palette", "rgb.txt"]);
}
