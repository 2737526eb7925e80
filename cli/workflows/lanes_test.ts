import assert from "node:assert/strict";
import { drawGraph } from "./lanes.ts";

const draw = (needs: Record<string, string[]>) =>
  drawGraph(Object.entries(needs).map(([id, dependsOn]) => ({ id, dependsOn })))
    .map(({ index, drawing }) => `${Object.keys(needs)[index]} ${drawing}`);

Deno.test("a graph is drawn in running order, with its forks, crossings and joins", () => {
  assert.deepEqual(
    draw({ ship: ["ok", "docs"], make: [], test: ["make"], lint: ["make"], ok: ["test", "lint"], docs: ["make"] }),
    [
      "make ○",
      "test ├─●",
      "lint ├─│─●",
      "ok │ ●─╯",
      "docs ● │",
      "ship ●─╯",
    ],
  );
});

Deno.test("a graph with too many lanes keeps its order and has no drawing", () => {
  const wide = Object.fromEntries(Array.from({ length: 13 }, (_, index) => [`s${index}`, []]));
  assert.equal(draw({ join: Object.keys(wide), ...wide }).at(-1), "join undefined");
});
