import assert from "node:assert/strict";
import * as z from "zod/mini";
import { parseDocument, readDocument } from "./read.bundle.ts";

const YAML = "name: a\nsteps:\n  - id: one\n  - id: two\n    dependsOn: [one, 'x']\n";
const VALUE = { name: "a", steps: [{ id: "one" }, { id: "two", dependsOn: ["one", "x"] }] };

Deno.test("a file with a BOM and CRLF has the value and positions of a clean one", async () => {
  const path = await Deno.makeTempFile();
  try {
    await Deno.writeTextFile(path, `\uFEFF${YAML.replaceAll("\n", "\r\n")}`);
    const document = await readDocument(path);
    assert.deepEqual(document.value, VALUE);
    assert.equal(document.positionOf(["steps", 1, "dependsOn", 1]), `${path}:5:22`);
    assert.equal(document.positionOf(["steps", 0, "missing", 3]), `${path}:3:5`);
    await assert.rejects(readDocument(path, 10), /larger than 10 bytes/);
  } finally {
    await Deno.remove(path);
  }
});

Deno.test("JSON has positions, also when indented with tabs", () => {
  const document = parseDocument("f", JSON.stringify(VALUE, null, "\t"));
  assert.deepEqual(document.value, VALUE);
  assert.equal(document.positionOf(["steps", 1, "dependsOn"]), "f:9:4");
});

Deno.test("a schema's faults come with positions", () => {
  const schema = z.strictObject({ a: z.string(), b: z.string() });
  assert.throws(() => parseDocument("f", "a: 1\nc: 2\n").parse(schema), {
    message:
      'f:1:1: a: expected string, received number; put it in quotes\nf:1:1: b: is missing\nf:2:1: Unknown key "c"',
  });
});

Deno.test("anchors and merge keys are followed, and dates and yes stay text", () => {
  const { value } = parseDocument("f", "a: &a {x: yes}\nb: {<<: *a, at: 2027-03-01}\n");
  assert.deepEqual(value, { a: { x: "yes" }, b: { x: "yes", at: "2027-03-01" } });
});

Deno.test("a text that cannot be read is refused with its line and cause", () => {
  const bomb = Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n}, `.repeat(9)}*a${n}]`);
  for (
    const [text, message] of [
      ["a: 1\ncron: */5 * * * *", /^f:2:\d+: .*"\*" needs quotes/],
      ["cron: * * * * *", /^f:1:\d+: .*"\*" needs quotes/],
      ["cron: @daily", /^f:1:\d+: .*"@" needs quotes/],
      ["cmd: echo a: b", /^f:1:12: .*": " needs quotes/],
      ["env: { A: ${{ input.a }} }", /^f:1:\d+: .*"\$\{\{" needs quotes/],
      ["a: 1\na: 2", /^f:2:1: duplicated/],
      ['{\n"a": 1\n"b": 2}', /^f:3:/],
      ["```yaml\na: 1\n```", /^f:1:1: .*Markdown/],
      ['// note\n{\n"a": 1\n}', /JSON has none/],
      ["a:\u00a01\nb: 2", /no-break spaces/],
      ["# nothing\n", /empty/],
      ["a: 1\n---\nb: 1", /one document/],
      ["[".repeat(100) + "]".repeat(100), /nested more than 64/],
      ["a: &a [*a]", /nested more than 64/],
      [`a0: &a0 ${"x".repeat(100)}\n${bomb.join("\n")}`, /aliases add more than/],
    ] as const
  ) assert.throws(() => parseDocument("f", text), { code: "VALIDATION_ERROR", message });
});
