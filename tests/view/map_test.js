// The map tab, and searching.

import assert from "node:assert/strict";
import { test } from "node:test";
import { CENTRE, hueAt, hueOf, look, numbersInUrl, servePlain, settle, useBrowser, waitForText } from "./support.js";

const visit = useBrowser();

test("pans, and zooms from one block to a continent", async (t) => {
  const source = `Float2 p = worldPos2D();
    export Block w = worldPos()::z() > 0 ? block.air :
      p == float2(100, 50) ? block.yellow : length(p) < 50000 ? block.green : block.blue;`;
  const page = await visit(t, `${(await servePlain(t, source)).url}#tab=map&map=0.5,0.5,1`);
  await page.mouse.move(500, 200);
  await page.mouse.down();
  await page.mouse.move(...CENTRE);
  await page.mouse.up();
  await page.mouse.wheel(0, -3000);
  await settle(page);
  let pixel = await look(page);
  assert.deepEqual([pixel(380, 230), pixel(420, 270), pixel(430, 250)].map(hueOf), ["yellow", "yellow", "green"]);

  await page.mouse.wheel(0, 3700);
  await settle(page);
  const edge = Math.round(CENTRE[0] + 50000 / numbersInUrl(page, "map")[2]);
  pixel = await look(page);
  assert.deepEqual([pixel(edge - 6, 250), pixel(edge + 6, 250)].map(hueOf), ["green", "blue"]);
  assert.match(await page.innerText("#legend"), /block\.blue\s+\d+\.\d%\s+block\.green/);
});

test("shows any variable, with a legend", async (t) => {
  const page = await visit(t, `${(await servePlain(t)).url}#tab=map&map=0,0,0.5`);
  await page.selectOption("#layer", "x");
  await settle(page);
  assert.match(await page.innerText("#legend"), /^-256\s+-0.5\s+255$/);
  const pixel = await look(page);
  assert.ok(pixel(790, 250)[1] > pixel(500, 250)[1] + 30 && pixel(500, 250)[1] > pixel(300, 250)[1] + 30);
  await page.mouse.move(500, 250);
  await waitForText(page, "#pointed", "x = 50");

  await page.selectOption("#layer", "biome");
  await waitForText(page, "#legend", "west");

  await page.selectOption("#layer", "resultBlock");
  await page.fill("#slice", "12");
  await settle(page);
  assert.match(await page.innerText("#legend"), /block\.yellow/);
  assert.doesNotMatch(await page.innerText("#legend"), /block\.green/);
});

test("reads out the layer that it shows, when the chosen one has been renamed", async (t) => {
  const studio = await servePlain(t, "export Float depth = 3;");
  const page = await visit(t, `${studio.url}#tab=map&layer=depth`);
  await page.mouse.move(...CENTRE);
  await waitForText(page, "#pointed", "depth = 3");
  studio.save("w.woglac", "export Float height = 7;");
  await waitForText(page, "#pointed", "height = 7");
});

test("pins structures, and goes from a pin into the world", async (t) => {
  const page = await visit(t, `${(await servePlain(t)).url}#tab=map&map=0.5,0.5,1`);
  assert.deepEqual((await look(page))(600, 210), [255, 93, 93]);
  await page.uncheck("#pins input");
  await settle(page);
  assert.equal(await hueAt(page, [600, 210]), "yellow");
  await page.check("#pins input");
  await settle(page);

  await page.mouse.dblclick(600, 210);
  await settle(page);
  assert.ok(await page.isVisible("#world"));
  assert.equal(await hueAt(page, [400, 245]), "yellow");
});

test("searches as locate does", async (t) => {
  const page = await visit(t, `${(await servePlain(t)).url}#tab=map&map=-100,40,0.5`);
  const search = async (text) => {
    await page.fill("#search-path", text);
    await page.press("#search-path", "Enter");
  };
  await search("Pots");
  await waitForText(page, "#search-note", "did you mean");
  await search("Post");
  await page.click("#hits button:has-text('300 away')");
  await settle(page);
  assert.deepEqual(numbersInUrl(page, "map"), [200, 40, 0.5]);
  await search("-7000, 12");
  await settle(page);
  assert.equal(await hueAt(page), "red");
});

test("maps a program without blocks", async (t) => {
  const page = await visit(t, (await servePlain(t, "export Bool isEast = worldPos2D()::x() > 0;")).url);
  assert.match(await page.innerText("#notice"), /exports no Block/);
  await page.keyboard.press("m");
  await settle(page);
  assert.deepEqual((await look(page))(600, 250), [0xf0, 0xb4, 0x3c]);
});
