// What the page holds on to as it moves. The benchmark measures the memory itself, on both sides.

import assert from "node:assert/strict";
import { test } from "node:test";
import { hueAt, numbersInUrl, servePlain, settle, useBrowser } from "./support.js";

const visit = useBrowser();

function countBuffers() {
  const { prototype } = WebGL2RenderingContext;
  window.buffers = 0;
  for (const [name, change] of [
    ["createBuffer", 1],
    ["deleteBuffer", -1],
  ]) {
    const original = prototype[name];
    prototype[name] = function (...args) {
      window.buffers += change;
      return original.apply(this, args);
    };
  }
}

test("frees the tiles that it leaves behind", async (t) => {
  const page = await visit(t, `${(await servePlain(t)).url}#eye=500,0,30,0,0`);
  await page.addInitScript(countBuffers);
  await page.reload();
  await settle(page);
  const atFirst = await page.evaluate(() => window.buffers);

  await page.mouse.move(500, 100);
  await page.mouse.wheel(0, -2000);
  await page.keyboard.down("w");
  while (numbersInUrl(page, "eye")[0] < 12_000) await page.waitForTimeout(100);
  await page.keyboard.up("w");
  await settle(page);
  assert.equal(await hueAt(page, [500, 350]), "green");
  const atLast = await page.evaluate(() => window.buffers);
  assert.ok(atFirst > 50 && atLast < 2 * atFirst, `${atFirst} buffers became ${atLast}`);
});
