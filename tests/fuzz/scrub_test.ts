import assert from "node:assert/strict";
import { createScrubber, scrubText } from "../../core/output/scrub.ts";
import { forSeeds } from "./cases.ts";

Deno.test("a long secret that overlaps itself is hidden exactly where it stands, however the output is split", async () => {
  await forSeeds(500, (random) => {
    const several = (count, make) => Array.from({ length: count }, make).join("");
    const period = several(1 + random.below(5), () => random.pick("a", "b", "é"));
    const secret = several(100 + random.below(100), () => random.oneIn(80) ? "b" : period);
    const piece = () => secret.slice(random.pick(0, 0, random.below(9)), random.pick(undefined, random.below(300)));
    const text = several(6, piece);
    const expected = text.replaceAll(secret, "[SCRUBBED]");
    const [bytes, scrubber] = [new TextEncoder().encode(text), createScrubber([secret])];
    const cut = random.below(bytes.length + 1);
    const shown = [...scrubber.push(bytes.slice(0, cut)), ...scrubber.push(bytes.slice(cut)), ...scrubber.end()];
    assert.equal(new TextDecoder().decode(new Uint8Array(shown)), expected);
    assert.equal(scrubText(text, [secret]), expected);
  });
});
