// A viewer and a browser to look at it with, for tests and the benchmark. WOGLAC names the executable.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import readline from "node:readline";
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

/** Waits for a state that lasts through a poll of the server, and so is not left over from before. */
export async function settle(page, state = "ready") {
  await page.evaluate(() => (window.settledSince = performance.now()));
  await page.waitForFunction((wanted) => {
    if (document.getElementById("status").dataset.state !== wanted) window.settledSince = performance.now();
    return performance.now() - window.settledSince > 500;
  }, state);
}

/** What is on the screen: a function from a pixel to its red, green and blue. */
export async function look(page) {
  const { data, width } = PNG.sync.read(await page.screenshot());
  return (x, y) => [...data.subarray(4 * (x + y * width), 4 * (x + y * width) + 3)];
}
