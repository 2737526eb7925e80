import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import * as fc from "fast-check";
import { BundleFile } from "../../adapters/bundles/file.ts";
import { hashOf } from "../../adapters/bundles/hash.ts";
import { legacyKeyOrder } from "../../adapters/legacy/bundle.ts";
import { canonicalJson } from "../../core/canonical.ts";

function withFile(text: string, use) {
  const path = Deno.makeTempFileSync();
  Deno.writeTextFileSync(path, text);
  using file = Deno.openSync(path);
  Deno.removeSync(path);
  return use(new BundleFile(file));
}

const sha256 = (text: string) => createHash("sha256").update(text).digest("hex");

Deno.test("a file reads and hashes as its parsed whole does, however it is laid out", async () => {
  const values = fc.jsonValue({ maxDepth: 4, stringUnit: fc.constantFrom(...'ab\\"[]{},é\n') });
  const documents = fc.record({ other: values, data: fc.dictionary(fc.string(), fc.array(values, { maxLength: 4 })) });
  await fc.assert(
    fc.property(documents, fc.nat(2), (given, indent) => {
      const text = JSON.stringify(given, null, indent);
      const { data, other } = JSON.parse(text);
      withFile(`\ufeff${text.replaceAll("\n", "\r\n")}`, (file) => {
        assert.deepEqual(file.header, { other });
        assert.deepEqual(Object.fromEntries(file.sections.map((name) => [name, [...file.rows(name)]])), data);
        assert.equal(hashOf(file, () => {}), sha256(canonicalJson({ data, other }, (a, b) => a < b ? -1 : 1)));
      });
    }),
    { seed: 8, numRuns: 200 },
  );
});

Deno.test("a list that spans blocks comes back whole", () => {
  const rows = Array.from({ length: 3000 }, (_, n) => ({ n, text: 'é\\",]'.repeat(150) }));
  withFile(JSON.stringify({ data: { rows } }), (file) => assert.deepEqual([...file.rows("rows")], rows));
});

Deno.test("what is not a bundle is refused by its cause, without being quoted", () => {
  const cases = [
    ['{"data":{"loops":[{}', /cut short/],
    ['{"data":{"loops":[hunter2]}}', /^(?!.*hunter2).*not JSON/],
    ['{"data":{"loops":{}}}', /not a list/],
    ["[]", /no bundle/],
    ["[".repeat(100_000), /nested more than 64/],
  ];
  for (const [text, cause] of cases) assert.throws(() => withFile(text, (file) => [...file.rows("loops")]), cause);
});

Deno.test("0.4's order of keys", () => {
  const value = { b: 1, A: [true, null, "é"], a_b: { Z: 1, y: 2 } };
  assert.equal(
    sha256(canonicalJson(value, legacyKeyOrder())),
    "41d9eab4bfc52f47582e3b5c828ec187b3de902982fb2154a90ab976685f0a2b",
  );
  assert.deepEqual(["_", "10", "9", "01"].sort(legacyKeyOrder()), ["9", "10", "_", "01"]);
});
