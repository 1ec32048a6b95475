import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { CATALOGUES, DATA } from "./catalogues.js";

for (const [name, make] of Object.entries(CATALOGUES))
  test(`${name} is what the game says`, () => assert.equal(fs.readFileSync(path.join(DATA, name), "utf8"), make()));

const linesOf = (name) =>
  fs
    .readFileSync(path.join(DATA, name), "utf8")
    .split("\n")
    .filter((line) => /^[a-z]/.test(line));

for (const name of Object.keys(CATALOGUES))
  test(`each synonym stands for something in ${name}`, () => {
    const known = new Set(linesOf(name).join(" ").split(" "));
    const chosen = linesOf(name.replace("s.txt", "_synonyms.txt")).map((line) => line.split(/[ []/)[0]);
    assert.ok(chosen.length > 10);
    assert.deepEqual(
      chosen.filter((choice) => !known.has(choice)),
      [],
    );
  });
