// The extension's grammar in VS Code's own tokeniser, and the package.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import test from "node:test";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("../../", import.meta.url));
const folder = path.join(root, "tools/vscode");
const require = createRequire(path.join(folder, "package.json"));
const manifest = require("./package.json");

const oniguruma = require("vscode-oniguruma");
await oniguruma.loadWASM(fs.readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
const grammar = await new (require("vscode-textmate").Registry)({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async () => require(manifest.contributes.grammars[0].path),
}).loadGrammar("source.woglac");

function scopeOf(part, line = part) {
  const start = line.lastIndexOf(part);
  const { tokens } = grammar.tokenizeLine(line, null);
  const token = tokens.find((each) => each.startIndex <= start && start + part.length <= each.endIndex);
  return token?.scopes.at(-1) ?? "";
}

test("each kind of token has its colour", () => {
  const line = "export Float v2 = /* a /* b */ c */ ridge(~8, 1.5e3) ? block.oak.log[axis=x] : input; // done";
  const scopes = {
    Float: "storage.type",
    v2: "variable",
    " c ": "comment.block",
    ridge: "entity.name.function",
    "~": "constant.numeric",
    "1.5e3": "constant.numeric",
    "block.oak.log[axis=x]": "constant.other",
    input: "variable",
    "// done": "comment.line",
  };
  for (const [part, scope] of Object.entries(scopes)) assert.ok(scopeOf(part, line).startsWith(scope), part);
});

test("every reserved word of the compiler's grammar is one here", () => {
  const words = new Set(fs.readFileSync(path.join(root, "grammar/Woglac.g4"), "utf8").match(/(?<=')[A-Za-z]\w+(?=')/g));
  assert.ok(words.has("ComponentNode"));
  const lines = { import: 'import "a";', input: "input Float a = 1;" };
  for (const word of words) assert.match(scopeOf(word, lines[word]), /^(keyword|storage|constant\.language)/, word);
});

test("the package has this release's version, and all that it names", () => {
  assert.ok(fs.readFileSync(path.join(root, "CMakeLists.txt"), "utf8").includes(`woglac VERSION ${manifest.version} `));
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "woglac-"));
  const file = path.join(scratch, "woglac.vsix");
  execFileSync("npm", ["run", "pack", "--", "--out", file], { cwd: folder });
  const listed = execFileSync("python3", ["-m", "zipfile", "--list", file], { encoding: "utf8" });
  fs.rmSync(scratch, { recursive: true });
  const { grammars, languages } = manifest.contributes;
  for (const name of [manifest.main, grammars[0].path, languages[0].configuration])
    assert.ok(listed.includes(path.join("extension", name)), name);
  assert.ok(!listed.includes("node_modules"));
});
