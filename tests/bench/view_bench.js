// How soon a saved change reaches the viewer's page, and whether memory stays flat on a long flight.

import fs from "node:fs";
import path from "node:path";
import { launchBrowser, numbersInUrl, ROOT, settle, Studio } from "../view/support.js";

const SAVES = 5;
const LEGS = 4;
const LEG_BLOCKS = 5000;

/** Each save gives one noise another seed, so that the terrain and its kernels are new. */
const WORLDS = [
  { source: "continents.woglac", edited: "continents.woglac", flies: true },
  { source: "overworld/overworld.woglac", edited: "overworld/terrain.woglac" },
];

function median(numbers) {
  return [...numbers].sort((a, b) => a - b)[numbers.length >> 1];
}

async function timeSave(page, save) {
  const start = performance.now();
  const seconds = () => (performance.now() - start) / 1000;
  const described = page.waitForResponse(/api\/world/);
  const firstTile = page.waitForEvent("requestfinished", (request) => request.url().includes("api/blocks"));
  save();
  await described;
  const compiled = seconds();
  await firstTile;
  const first = seconds();
  await settle(page);
  return { compiled, first, whole: seconds() };
}

async function reportSaves(page, studio, edited) {
  const text = fs.readFileSync(path.join(studio.folder, edited), "utf8");
  const times = [];
  for (let i = 1; i <= SAVES; ++i) {
    const changed = text.replace(/#\d+/, `#${9000 + i}`);
    times.push(await timeSave(page, () => studio.save(edited, changed)));
  }
  for (const [key, label] of Object.entries({ compiled: "compiled", first: "first blocks", whole: "whole view" })) {
    const all = times.map((time) => time[key]);
    console.log(`  save to ${label}: median ${median(all).toFixed(2)} s, slowest ${Math.max(...all).toFixed(2)} s`);
  }
}

async function reportFlight(page, studio) {
  const debug = await page.context().newCDPSession(page);
  await page.evaluate(() => (location.hash = "eye=0,0,150,0,0"));
  await page.mouse.move(400, 20);
  await page.mouse.wheel(0, -1000);
  for (let leg = 0; leg <= LEGS; ++leg) {
    await settle(page);
    await debug.send("HeapProfiler.collectGarbage");
    const { usedSize, backingStorageSize } = await debug.send("Runtime.getHeapUsage");
    const [flown] = numbersInUrl(page, "eye");
    const pageMib = (usedSize + backingStorageSize) / 2 ** 20;
    console.log(
      `  after ${flown.toFixed()} blocks: server ${studio.residentMib.toFixed()} MiB, page ${pageMib.toFixed()} MiB`,
    );
    if (leg === LEGS) break;
    await page.keyboard.down("w");
    while (numbersInUrl(page, "eye")[0] < (leg + 1) * LEG_BLOCKS) await page.waitForTimeout(100);
    await page.keyboard.up("w");
  }
}

const browser = await launchBrowser();
for (const { source, edited, flies } of WORLDS) {
  const studio = new Studio();
  try {
    fs.cpSync(path.join(ROOT, "examples"), studio.folder, { recursive: true });
    await studio.start(["-f", source, "--port", "0", "--noBrowser", "--codeCache", path.join(studio.folder, "cache")]);
    const page = await browser.newPage({ viewport: { width: 800, height: 500 } });
    page.setDefaultTimeout(300_000);
    await page.goto(studio.url);
    await settle(page);
    console.log(`view ${source}`);
    await reportSaves(page, studio, edited);
    if (flies) await reportFlight(page, studio);
    await page.close();
  } finally {
    await studio.remove();
  }
}
await browser.close();
