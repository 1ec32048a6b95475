// Exported worlds, as Luanti's own server loads them.

import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { blocksOf, exported, ROOT, rowOf, VILLAGE, VILLAGE_AREA } from "./support.js";
import { checkVillage, survey } from "./survey.js";

test("a village has every node and the right light, and starts players on its ground", () => {
  const found = survey(exported("luanti", [...VILLAGE, "--lift", "-96"], VILLAGE_AREA), VILLAGE_AREA, { lift: -96 });
  checkVillage(found, blocksOf(VILLAGE, VILLAGE_AREA), VILLAGE_AREA);
  assert.equal(found.generated, 0);
  const [x, y, z] = found.spawn;
  assert.match(found.at(x, y, z - 1).name, /dirt/);
  assert.equal(found.at(x, y, z + 1).name, "air");
});

test("caves are lit rightly, within and around an area that is not aligned", () => {
  const area = { from: [-37, 5, -61], to: [101, 47, 133] };
  const around = { from: area.from.map((c) => c - 16), to: area.to.map((c) => c + 16) };
  const found = survey(exported("luanti", ["-f", path.join(ROOT, "examples/caverns.woglac")], area), around, {
    margin: 0,
  });
  assert.equal(found.generated, 0);
  assert.equal(found.light.wrong, 0);
  assert.ok(found.light.shaded > 10000 && found.light.glowing > 1000);
  assert.notEqual(found.at(-37, 5, -61).name, "air");
  assert.equal(found.at(-38, 5, -61).name, "air");
});

test("states turn nodes as the engine understands them, and containers have slots", () => {
  // The direction is that of a node's back, or of the wall that it hangs on, in Luanti's axes.
  const cases = [
    ["oak_stairs[facing=x+]", "stairs:stair_wood", "(1,0,0)"],
    ["oak_stairs[facing=y-]", "stairs:stair_wood", "(0,0,-1)"],
    ["oak_stairs[facing=x-,half=top]", "stairs:stair_wood", "(-1,0,0)"],
    ["oak_stairs.north", "stairs:stair_wood", "(0,0,1)"],
    ["ladder[facing=x-]", "default:ladder_wood", "(1,0,0)"],
    ["torch[facing=y+]", "default:torch_wall", "(0,0,-1)"],
    ["torch", "default:torch", "(0,-1,0)"],
    ["chest[facing=y-]", "default:chest", "(0,0,1)"],
    ["furnace[facing=x+]", "default:furnace", "(-1,0,0)"],
  ];
  const logs = { x: 12, y: 4, z: 0 };
  const blocks = [...cases.map(([block]) => block), ...Object.keys(logs).map((axis) => `oak_log[axis=${axis}]`)];
  const area = { from: [0, -2, -1], to: [2 * blocks.length, 2, 2] };
  const world = exported("luanti", ["-f", "row.woglac"], area, { "row.woglac": rowOf(blocks) });

  const found = survey(world, area);
  const nodes = blocks.map((_, index) => found.at(2 * index, 0, 0));
  cases.forEach((expected, index) =>
    assert.deepEqual([expected[0], nodes[index].name, nodes[index].direction], expected),
  );
  assert.ok(nodes[2].param2 >= 20);
  assert.deepEqual(
    nodes.slice(cases.length).map((node) => node.param2),
    Object.values(logs),
  );
  assert.equal(found.light.wrong, 0);
  assert.equal(found.containerAt(14, 0, 0).slots, 32);
  assert.equal(survey(world, area, { activates: true }).containerAt(16, 0, 0).slots, 6);
});
