// The server, without a browser.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { PLAIN, ROOT, serve, servePlain, Studio, WOGLAC } from "./support.js";

/** The target goes out as it is written. */
function request(studio, target, options = {}) {
  return new Promise((resolve, reject) => {
    const sent = http.request(studio.url, { path: target, agent: false, ...options }, async (response) => {
      const parts = [];
      for await (const part of response) parts.push(part);
      resolve({ status: response.statusCode, headers: response.headers, body: Buffer.concat(parts) });
    });
    sent.on("error", reject).end();
  });
}

async function json(studio, target) {
  const { status, body } = await request(studio, target);
  assert.equal(status, 200, String(body));
  return JSON.parse(body);
}

async function statusWhen(studio, isWanted, query = "") {
  for (;;) {
    const status = await json(studio, `/api/status?${query}`);
    if (isWanted(status)) return status;
    await sleep(20);
  }
}

test("serves its own assets and no file", async (t) => {
  const studio = await servePlain(t);
  assert.match(studio.url, /^http:\/\/127\.0\.0\.1:\d+\/$/);
  const page = await request(studio, "/");
  assert.match(page.headers["content-security-policy"], /default-src 'self'/);
  for (const [, name] of String(page.body).matchAll(/(?:src|href)="([^"]*)"/g))
    assert.equal((await request(studio, `/${name}`)).status, 200, name);
  for (const target of ["/w.woglac", "/rgb.txt", "/../w.woglac", "/mainXjs", "/api/", "/api/status/"])
    assert.equal((await request(studio, target)).status, 404, target);
});

test("answers only its own page", async (t) => {
  const studio = await servePlain(t);
  const statusWith = async (headers, method) => (await request(studio, "/api/status", { headers, method })).status;
  for (const host of ["localhost:9", "127.0.0.1:9", "[::1]:9"])
    assert.equal(await statusWith({ host, origin: `http://${host}` }), 200);
  for (const headers of [
    { host: "elsewhere.test" },
    { host: "localhost.elsewhere.test" },
    { origin: "http://elsewhere.test" },
    { origin: "http://127.0.0.1:9" },
    { origin: "null" },
    { "sec-fetch-site": "cross-site" },
  ])
    assert.equal(await statusWith(headers), 403, JSON.stringify(headers));
  assert.equal(await statusWith({}, "POST"), 405);
  assert.equal(await statusWith({ range: "bytes=900-99999" }), 416);
});

test("bounds each call, and says what is wrong", async (t) => {
  const studio = await servePlain(t);
  const { id } = await json(studio, "/api/status");
  for (const [call, reason] of [
    ["surface?x=0&y=0&step=1&side=128&top=9", /side: "128" is not a whole number from 16 to 64/],
    ["surface?x=0&y=0&step=3&side=16&top=9", /step: 3 is not a power of two/],
    ["surface?x=8&y=0&step=1&side=16&top=9", /multiples of 16/],
    ["blocks?x=2147483616&y=0&top=9&eye=0", /x: "2147483616" is not/],
    ["blocks?x=0&y=0&top=5000&eye=0", /top: "5000" is not/],
    ["blocks?x=0&y=0&top=9", /'eye' is missing/],
    ["field?x=0&y=0&step=1&z=0&path=isEat&component=0", /did you mean 'isEast'/],
    ["field?x=0&y=0&step=1&z=0&path=x&component=1", /component: "1" is not/],
    ["pins?x=0&y=0&side=2048&spawn=0", /side: "2048" is not/],
    ["pins?x=0&y=0&side=16&spawn=1", /spawn: "1" is not/],
    ["locate?x=0&y=0&path=z", /'z' is a 3D Float/],
    ["status?seed=many", /the seed "many" is not a 64-bit integer/],
    ["status?set=level", /is not NAME=VALUE/],
  ]) {
    const { status, body } = await request(studio, `/api/${call}&world=${id}`);
    assert.equal(status, 400, call);
    assert.match(String(body), reason);
  }
  assert.equal((await request(studio, `/api/status?seed=${"1".repeat(20_000)}`)).status, 414);
});

test("tells variables of one name apart by their lines", async (t) => {
  const studio = await serve(t, { "w.woglac": "Float one = 1;\n{ Float a = 1; }\n{ Float a = 1; }\n" });
  const { id } = await json(studio, "/api/status");
  const { variables } = await json(studio, `/api/world?world=${id}`);
  assert.deepEqual(
    variables.map((variable) => variable.path),
    ["one", "{}.a:2", "{}.a:3"],
  );
});

test("sends the blocks and surfaces that the pipe does", async (t) => {
  const flags = ["-f", path.join(ROOT, "examples/overworld/overworld.woglac"), "-s", "5"];
  const studio = new Studio();
  t.after(() => studio.remove());
  await studio.start([...flags, "--port", "0", "--noBrowser"]);
  const { id } = await json(studio, "/api/status");
  const { blocks } = await json(studio, `/api/world?world=${id}`);
  const piped = (line) => {
    const { stdout } = spawnSync(WOGLAC, [...flags, "--autoMapping"], { input: `${line}\n` });
    return stdout.subarray(stdout.indexOf("\n") + 1);
  };

  const { body } = await request(studio, `/api/blocks?world=${id}&x=-32&y=0&top=1023&eye=40`);
  const top = body.readInt32LE(0);
  const seen = new Set();
  // One chunk of the tile, and one that holds only a corner of its border.
  for (const [left, front, floor] of [
    [-16, 0, 64],
    [-48, 32, 48],
  ]) {
    const chunk = piped(`getData ${left} ${front} ${floor} resultBlock Block`);
    for (let cell = 0; cell < 4096; ++cell) {
      const [i, j, z] = [left + (cell & 15) + 33, front + ((cell >> 4) & 15) + 1, floor + (cell >> 8)];
      if (i < 0 || j > 33) continue;
      const sent = z > top ? 0 : body.readUInt16LE(4 + 2 * (i + 34 * j + 34 * 34 * (top - z)));
      assert.equal(sent, chunk.readUInt16LE(2 * cell));
      seen.add(blocks[sent].name);
    }
  }
  assert.ok(seen.size > 3, [...seen].join());

  const surface = (await request(studio, `/api/surface?world=${id}&x=-1024&y=0&step=64&side=16&top=1023&bare`)).body;
  const expected = piped("getSurface -1024 0 resultBlock -1024 1023 step=64 bare");
  let wet = 0;
  for (let column = 0; column < 256; ++column) {
    const [height, bedHeight] = [0, 512].map((start) => surface.readInt16LE(start + 2 * column));
    const id = surface.readUInt16LE(1024 + 2 * column);
    assert.deepEqual([height, id], [expected.readInt32LE(4 * column), expected.readUInt16LE(1024 + 2 * column)]);
    assert.equal(bedHeight < height, ["liquid", "slight"].includes(blocks[id].form));
    wet += blocks[id].form === "liquid";
  }
  assert.ok(wet > 0);
});

test("starts with errors, keeps the last good world, and retires the one before", async (t) => {
  const studio = await serve(t, { "w.woglac": 'import "part.woglac";' });
  assert.equal((await statusWhen(studio, (status) => status.hasErrors)).id, "");
  studio.save("part.woglac", PLAIN);
  const first = await statusWhen(studio, (status) => !status.hasErrors);

  studio.save("part.woglac", Buffer.from("Float \xe9 = ;", "latin1"));
  const broken = await statusWhen(studio, (status) => status.hasErrors);
  assert.equal(broken.id, first.id);
  assert.match(broken.messages, /part\.woglac:1:/);
  for (const value of ["a", "b", "c", "d"])
    await statusWhen(studio, (status) => status.hasErrors, `set=level%3D${value}`);
  assert.equal((await request(studio, `/api/world?world=${first.id}`)).status, 200);

  studio.save("part.woglac", PLAIN);
  await statusWhen(studio, (status) => !status.hasErrors);
  assert.equal((await request(studio, `/api/world?world=${first.id}`)).status, 410);
});

test("refuses a port that is taken", async (t) => {
  const studio = await servePlain(t);
  const { port } = new URL(studio.url);
  const second = spawnSync(WOGLAC, ["view", "-f", "w.woglac", "--noBrowser", "--port", port], { cwd: studio.folder });
  assert.equal(second.status, 1);
  assert.match(String(second.stderr), new RegExp(`cannot listen on port ${port} .*in use`));
});

test("opens the browser, or says that it cannot", async (t) => {
  const studio = new Studio();
  t.after(() => studio.remove());
  studio.save("w.woglac", PLAIN);
  const start = () => studio.start(["-f", "w.woglac", "--port", "0"], { ...process.env, PATH: studio.folder });
  await start();
  while (!studio.errors.includes("cannot start xdg-open")) await sleep(20);
  await studio.stop();

  fs.writeFileSync(path.join(studio.folder, "xdg-open"), '#!/bin/sh\necho "opened $1"', { mode: 0o755 });
  await start();
  while (!studio.errors.includes(`opened ${studio.url}`)) await sleep(20);
});
