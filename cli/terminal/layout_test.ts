import assert from "node:assert/strict";
import { table } from "./layout.ts";
import { displayWidth, printable, truncate } from "./text.ts";

const plain = (lines) => lines.map((line) => line.map((span) => span.text ?? span).join(""));

Deno.test("width counts what a terminal draws", () => {
  const widths = { abc: 3, "日本語": 6, "한글": 4, "e\u0301": 1, "🚀": 2, "👩‍👩‍👧": 2, "👍🏽": 2, "🇩🇪": 2, "❤️": 2, "Ａ": 2 };
  for (const [text, width] of Object.entries(widths)) assert.equal(displayWidth(text), width, text);
});

Deno.test("cutting never splits a character or exceeds the width", () => {
  assert.equal(truncate("日本語の名前", 6), "日本…");
  assert.equal(truncate("👩‍👩‍👧👩‍👩‍👧👩‍👩‍👧", 5), "👩‍👩‍👧👩‍👩‍👧…");
  assert.equal(truncate("fits", 4), "fits");
});

Deno.test("control and direction characters are spelled out", () => {
  assert.equal(printable("a\x1b[2J\r\n\x9b\u202e"), "a\\u001b[2J\\r\\n\\u009b\\u202e");
});

Deno.test("a table aligns by width and gives up only its flexible columns to fit", () => {
  const rows = [["日本語のとても長い名前", "active"], ["b", "paused"]];
  const columns = [{ title: "NAME", cell: (row) => row[0], flexible: true }, {
    title: "STATUS",
    cell: (row) => row[1],
  }];
  assert.deepEqual(plain(table(rows, columns, 18)), ["NAME        STATUS", "日本語の…   active", "b           paused"]);
  assert.equal(plain(table(rows, columns, Infinity))[1], "日本語のとても長い名前  active");
});
