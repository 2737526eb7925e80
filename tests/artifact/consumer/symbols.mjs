// Checks the installed package against the rows of the manual's table, which arrive as JSON.
import assert from "node:assert/strict";
import process from "node:process";
import * as root from "@hasna/loops";
import { LoopsClient as HttpClient } from "@hasna/loops/sdk/http";

const { rows, exports, current } = JSON.parse(process.argv[2]);
const holders = {
  "loops()": root.loops(),
  "./sdk/http client": new HttpClient({ baseUrl: "http://127.0.0.1", apiKey: "unused" }),
};
for (const path of exports) holders[path] = await import(`@hasna/loops${path.slice(1)}`);

for (const { holder, names, fate, replacements } of rows) {
  for (const name of fate === "types only" ? [] : names) {
    const symbol = holders[holder][name];
    assert.notEqual(symbol, undefined, `${holder} ${name}`);
    if (fate === "forwards to") {
      assert.doesNotThrow(() => symbol.length, name);
      continue;
    }
    const namesIt = (error) =>
      error instanceof root.LoopsError && error.code === "USAGE_ERROR" &&
      [name, ...replacements].every((text) => error.message.includes(text));
    for (const use of [() => symbol(), () => new symbol(), () => symbol.parse, () => `${symbol}`]) {
      assert.throws(use, namesIt, name);
    }
  }
}

// Nothing else is exported, so nothing else can lead around the application.
const inRoot = /^\.(\/(sdk|mcp|mode|storage.*))?$/;
for (const path of exports) {
  const listed = rows.filter(({ holder, fate }) =>
    fate !== "types only" && (path === "." ? inRoot.test(holder) : holder === path)
  ).flatMap(({ names }) => names);
  assert.deepEqual(Object.keys(holders[path]).sort(), [...listed, ...current[path] ?? []].sort(), path);
}
console.log("checked");
