import assert from "node:assert/strict";
import { eventually } from "../support/cli.ts";
import { processStatus } from "../support/machine.ts";
import { Gauge } from "./gauge.ts";

const LEAK = `const kept = [];
  for await (const _ of Deno.stdin.readable) {
    kept.push(new Uint8Array(2 ** 25).fill(1), Array.from({ length: 10 }, () => Deno.openSync("/dev/null")));
    console.log(kept.length);
  }`;

Deno.test("the soak's gauge notices memory and descriptors that are kept", async () => {
  await using child = new Deno.Command(Deno.execPath(), { args: ["eval", LEAK], stdin: "piped", stdout: "piped" })
    .spawn();
  const [input, output] = [child.stdin.getWriter(), child.stdout.getReader()];
  const gauge = new Gauge("child", child.pid);
  for (let quarter = 0; quarter < 4; quarter++) {
    await input.write(new Uint8Array(1));
    await output.read();
    gauge.sample();
  }
  await Promise.all([input.close(), output.cancel()]);
  assert.match(gauge.faults().join(), /memoryMb grew.*descriptors grew/);
});

Deno.test("the soak's gauge notices a child that is never reaped", async () => {
  const script = "sleep 0.2 & echo $!; exec sleep 60";
  await using parent = new Deno.Command("/bin/sh", { args: ["-c", script], stdout: "piped" }).spawn();
  let child;
  for await (const line of parent.stdout.pipeThrough(new TextDecoderStream())) if ((child = Number(line))) break;
  await eventually("a zombie", () => processStatus(child, "State") === "Z");
  const gauge = new Gauge("parent", parent.pid);
  for (let quarter = 0; quarter < 4; quarter++) gauge.sample();
  assert.deepEqual(gauge.faults(), ["parent: zombies: 1"]);
});
