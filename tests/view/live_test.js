// What happens when files, choices and the server change under the page.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { PNG } from "pngjs";
import { hueAt, numbersInUrl, PALETTE, PLAIN, ROOT, servePlain, settle, useBrowser, waitForText } from "./support.js";

const visit = useBrowser();
const visitWithoutWebGl = useBrowser(["--disable-3d-apis"]);
const ABOVE_THE_EAST = "#eye=50,0,40,0,-80";

/** Makes a change, and gives what the centre of the next world looks like. */
async function hueAfter(page, change) {
  await Promise.all([page.waitForResponse(/api\/world/), change()]);
  await settle(page);
  return hueAt(page);
}

function pictureOf(grey) {
  const picture = new PNG({ width: 1, height: 1 });
  picture.data.set([grey, grey, grey, 255]);
  return PNG.sync.write(picture);
}

test("follows a source, an import, a picture, a model and a palette, and leaves the camera alone", async (t) => {
  const studio = await servePlain(t);
  const page = await visit(t, studio.url + ABOVE_THE_EAST);
  const eye = numbersInUrl(page, "eye");
  const after = (name, contents) => hueAfter(page, () => studio.save(name, contents));

  studio.save("part.woglac", "Block b = block.blue;");
  const source = 'import "part.woglac"; export Block w = worldPos()::z() < 9 ? b : block.air;';
  assert.equal(await after("w.woglac", source), "blue");
  studio.save("p.png", pictureOf(0));
  assert.equal(
    await after("part.woglac", 'Block b = image("p.png", float2(0)) < 0.5 ? block.red : block.cyan;'),
    "red",
  );
  assert.equal(await after("p.png", pictureOf(255)), "cyan");
  assert.equal(await after("rgb.txt", PALETTE.replace("#00ffff", "#ffff00")), "yellow");

  const model = (name) => fs.readFileSync(path.join(ROOT, "examples", name));
  studio.save("m.vox", model("vox/well.vox"));
  const withModel = `component c { node (0, 0, 0) n; component include "m.vox" { * -> block block.magenta; } }
    rule R { rule -> c::n; }
    export Block w = spawn2D(R, 1, #1, 0, worldPos2D() == float2(48, -8)) ?: worldPos()::z() < 0 ? block.red : block.air;`;
  assert.equal(await after("w.woglac", withModel), "red");
  assert.equal(await after("m.vox", model("overworld/hall.vox")), "magenta");
  assert.deepEqual(numbersInUrl(page, "eye"), eye);
});

test("shows an error as text, with its line and caret, over the last good world", async (t) => {
  const studio = await servePlain(t);
  const page = await visit(t, studio.url + ABOVE_THE_EAST);
  studio.save("w.woglac", '\nFloat a = nothing; // <img id="intruder" src="icon.svg">');
  await settle(page, "error");
  assert.match(
    await page.innerText("#messages-text"),
    /w\.woglac:2:11: error: .*\n +Float a = nothing; \/\/ <img .*\n {14}\^~+/,
  );
  assert.equal(await page.locator("#intruder").count(), 0);
  assert.equal(await hueAt(page, [500, 380]), "green");

  assert.equal(await hueAfter(page, () => studio.save("w.woglac", PLAIN.replace("block.green", "block.blue"))), "blue");
  assert.ok(await page.isHidden("#messages"));
});

test("has controls for the seed and the inputs, whose flags can be copied", async (t) => {
  const source = PLAIN.replace("block.green", "(randC(#1) < 0.5 ? block.green : block.blue)");
  const page = await visit(t, (await servePlain(t, source)).url + ABOVE_THE_EAST);
  const enter = (selector, text) =>
    hueAfter(page, () => page.fill(selector, text).then(() => page.press(selector, "Enter")));
  const hues = new Set([await hueAt(page)]);
  let seed = 0;
  while (hues.size < 2 && seed < 8) hues.add(await enter("#seed", String(++seed)));
  assert.deepEqual([...hues].sort(), ["blue", "green"]);

  assert.equal(await hueAfter(page, () => page.check("[name=isPainted]")), "magenta");
  assert.equal(await enter("[name=paint]", "block.yellow[lit=true]"), "yellow");
  await hueAfter(page, () => page.fill("input[type=range][aria-label=level]", "4"));
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.click("#copy");
  await waitForText(page, "#copy", "Copied");
  assert.equal(
    await page.evaluate(() => navigator.clipboard.readText()),
    `--seed ${seed} --set isPainted=true --set level=4 --set 'paint=block.yellow[lit=true]'`,
  );
  assert.equal(await hueAfter(page, () => page.reload()), "yellow");

  await page.fill("[name=level]", "deep");
  await page.press("[name=level]", "Enter");
  await waitForText(page, "#messages", "cannot set 'level' to 'deep'");
  assert.equal(await hueAfter(page, () => page.click("#reset")), [...hues][0]);
});

test("says when the server has gone, and goes on when it is back", async (t) => {
  const studio = await servePlain(t);
  const page = await visit(t, studio.url + ABOVE_THE_EAST);
  await studio.stop();
  await settle(page, "gone");
  assert.match(await page.innerText("#messages"), /server has gone/);
  const flags = ["-f", "w.woglac", "--noBrowser", "--set", "isPainted=true", "--palette", "rgb.txt"];
  assert.equal(await hueAfter(page, () => studio.start([...flags, "--port", new URL(studio.url).port])), "magenta");
});

test("says that WebGL is missing, and still has the map", async (t) => {
  const page = await visitWithoutWebGl(t, (await servePlain(t)).url);
  assert.match(await page.innerText("#notice"), /no WebGL/);
  await page.click("#tabs >> text=Map");
  await settle(page);
  assert.equal(await hueAt(page, [600, 350]), "green");
});
