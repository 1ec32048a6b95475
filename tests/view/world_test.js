// The world tab.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  CENTRE,
  hueAt,
  hueOf,
  look,
  numbersInUrl,
  PLAIN,
  servePlain,
  settle,
  useBrowser,
  waitForText,
} from "./support.js";

const visit = useBrowser();

async function hold(page, key, isEnough) {
  await page.keyboard.down(key);
  while (!isEnough(numbersInUrl(page, "eye"))) await page.waitForTimeout(50);
  await page.keyboard.up(key);
  await settle(page);
}

async function drag(page, dx, dy) {
  await page.mouse.move(500, 300);
  await page.mouse.down();
  await page.mouse.move(500 + dx, 300 + dy, { steps: 3 });
  await page.mouse.up();
  await settle(page);
}

test("starts above the ground, under a sky", async (t) => {
  const studio = await servePlain(t, PLAIN.replace("level = 10", "level = 400"));
  const page = await visit(t, studio.url);
  assert.ok(numbersInUrl(page, "eye")[2] > 401);
  const pixel = await look(page);
  assert.deepEqual([hueOf(pixel(700, 20)), hueOf(pixel(700, 330)), hueOf(pixel(300, 330))], ["sky", "green", "red"]);
  assert.match(await page.textContent("#keys"), /WASD/);
});

test("reaches the horizon without gaps, nearest first", async (t) => {
  const source = "export Block w = worldPos()::z() < fbm2D(~12, #1, 4) * 70 ? block.magenta : block.air;";
  const studio = await servePlain(t, source);
  const page = await visit(t, `${studio.url}#eye=7,3,130,20,-22`);
  await page.keyboard.press("h");
  const pixel = await look(page);
  // The ground has more red than green, and the sky has less.
  for (let x = 0; x < 800; ++x)
    for (let y = 140; y < 500; ++y) assert.ok(pixel(x, y)[0] > pixel(x, y)[1], `${x} ${y}: ${pixel(x, y)}`);

  const urls = await page.evaluate(() => performance.getEntriesByType("resource").map((entry) => entry.name));
  const tiles = urls.filter((url) => /api\/(blocks|surface)/.test(url)).map((url) => new URL(url).searchParams);
  assert.deepEqual([tiles[0].get("x"), tiles[0].get("y"), tiles[0].get("step")], ["0", "0", null]);
  assert.ok(tiles.some((tile) => Number(tile.get("x")) > 2000));
});

test("flies and looks around without pointer lock, and a reload returns there", async (t) => {
  const page = await visit(t, `${(await servePlain(t)).url}#eye=-30,0,20,0,-60`);
  assert.equal(await hueAt(page), "red");
  await drag(page, 0, -300);
  assert.equal(numbersInUrl(page, "eye")[4], 0);
  await hold(page, "w", ([x]) => x > 5);
  await drag(page, 0, 150);
  assert.equal(await hueAt(page), "green");

  const before = numbersInUrl(page, "eye");
  await page.reload();
  await settle(page);
  assert.deepEqual(numbersInUrl(page, "eye"), before);
  assert.equal(await hueAt(page), "green");
});

test("walks on the ground, up a step, and not through a wall", async (t) => {
  const source = `Float x = worldPos2D()::x();
    export Block w = worldPos()::z() > (x >= 8 ? 20 : x >= 4 ? 11 : 10) ? block.air : x >= 8 ? block.blue : block.red;`;
  const page = await visit(t, `${(await servePlain(t, source)).url}#eye=0,0,60,0,-40`);
  await page.click("text=Walk");
  await settle(page);
  assert.equal(numbersInUrl(page, "eye")[2], 12.62);
  await page.keyboard.down("w");
  await hold(page, "Shift", ([x]) => x > 7.5);
  const [x, , z] = numbersInUrl(page, "eye");
  assert.ok(x <= 7.7 && z === 13.62, `${x} ${z}`);
  assert.equal(await hueAt(page), "blue");
});

test("orbits what it looks at", async (t) => {
  const page = await visit(t, `${(await servePlain(t)).url}#eye=180,40,37,0,-45`);
  await page.click("text=Orbit");
  await drag(page, -450, 0);
  const [x, y] = numbersInUrl(page, "eye");
  assert.deepEqual([Math.round(x), Math.round(y)], [200, 20]);
  assert.equal(await hueAt(page), "yellow");
});

test("shades by the sun, by corners and through water", async (t) => {
  const source = `Float3 p = worldPos();
    export Block w = p::z() < 0 ? (p::y() < -4 && p::x() >= 4 ? block.red : block.snow) :
      p::z() < 1 && p::y() < -4 ? block.water : p::z() < 8 && abs(p::x()) + abs(p::y()) == 0 ? block.snow : block.air;`;
  const page = await visit(t, `${(await servePlain(t, source)).url}#eye=0.5,0.5,21.65,90,-89.9&detail=medium`);
  await page.keyboard.press("h");
  const pixel = await look(page);
  // The ground has 20 pixels to a block.
  const at = (x, y) => pixel(CENTRE[0] + 20 * x, CENTRE[1] - 20 * y);
  assert.ok(at(-2, 3.5)[0] < 0.85 * at(2, 3.5)[0], "the pillar casts a shadow");
  assert.ok(at(0.85, 0)[0] < 0.97 * at(1.45, 0)[0], "its foot is darker");
  assert.ok(at(-6, -8)[2] > 1.3 * at(-6, -8)[0], "water is blue");
  assert.ok(at(6, -8)[1] < 0.7 * at(-6, -8)[1], "its bed shows");
});

test("cuts down to a cave, and tells what is pointed at and clicked", async (t) => {
  const source = PLAIN.replace("z > level ?", "z == -41 ? block.cyan : z > level || isBetween(z, -40, -30) ?");
  const page = await visit(t, `${(await servePlain(t, source)).url}#eye=200.5,40.5,60,0,-89.9`);
  await page.mouse.move(...CENTRE);
  await waitForText(page, "#pointed", /^200 40 16\W+block\.yellow\W+east\W+post of Post$/);

  await page.fill("#cut", "-35");
  await settle(page);
  assert.equal(await hueAt(page, [450, 200]), "cyan");
  await page.mouse.click(...CENTRE);
  await waitForText(page, "#probe-title", "200 40 -41");
  const rows = await page.locator("#readings tr").allInnerTexts();
  for (const row of ["x\t2D Float\t200", "isEast\t2D Bool\ttrue", "resultBlock\t3D Block\tblock.cyan"])
    assert.ok(rows.includes(row), rows.join("\n"));

  await page.keyboard.press("Escape");
  await page.uncheck("#cuts");
  await settle(page);
  assert.equal(await hueAt(page, [600, 200]), "green");
});
