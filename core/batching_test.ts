import assert from "node:assert/strict";
import { inBatches, sharedReads } from "./batching.ts";

Deno.test("a shared read never answers with what was read before the call, or for another key", async () => {
  const shared = sharedReads();
  let [value, reads] = ["old", 0];
  const read = () => (reads++, Promise.resolve(value));
  const first = shared("key", read);
  value = "new";
  const later = [shared("key", read), shared("key", read), shared("other", () => Promise.resolve("own"))];
  assert.deepEqual(await Promise.all([first, ...later]), ["old", "new", "new", "own"]);
  assert.equal(reads, 2);
});

Deno.test("an error fails its own item, and a failed batch does not fail the next", async () => {
  const call = inBatches((items) =>
    items.includes("fatal")
      ? Promise.reject(new Error("down"))
      : Promise.resolve(items.map((item) => item === "bad" ? new Error(item) : item))
  );
  const outcomes = await Promise.allSettled(["fatal", "bad", "good"].map((item) => call("key", item)));
  assert.deepEqual(outcomes.map(({ value, reason }) => value ?? reason.message), ["down", "bad", "good"]);
});
