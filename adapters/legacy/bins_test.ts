import assert from "node:assert/strict";
import { forwardLegacyCall } from "./bins.ts";

const forwarded = (line: string) => {
  const [name, ...args] = line.split(" ");
  return forwardLegacyCall(name, args);
};

Deno.test("each old spelling becomes one command line, with a deprecation", () => {
  const cases = {
    "loops-daemon run --concurrency=3": "daemon run --json --agent-concurrency=3",
    "loops-daemon --data-dir run -j status": "daemon status --data-dir run -j",
    "loops-daemon run --interval-ms 500": "daemon run --json",
    "loops-api": "api --json",
    "loops-serve --port 80": "server --json --port 80",
    "loops-serve serve --json": "server --json",
    "loops-serve migrate --dry-run": "admin migrate --json --dry-run",
    "loops-serve version": "--version --json",
    "loops-serve constructor": "admin constructor --json",
    "loops-runner": "runner status --json",
    "loops-runner run-once --runner-id run": "runner run-once --json --runner-id run",
    "loops-runner run --poll-interval-ms 1000 --drain 1s": "runner run --json --drain 1s",
    "loops-runner run --max-iterations 3": "runner run --json --idle-exit-after-ms=10000",
    "loops-runner run --max-iterations=3 --poll-interval-ms=20": "runner run --json --idle-exit-after-ms=40",
    "loops-runner run --idle-exit-after-ms 7 --max-iterations 3": "runner run --json --idle-exit-after-ms=7",
    "loops-runner run --max-iterations 1 --idle-exit-after-ms 7": "runner run-once --json",
    "loops-runner run --max-iterations many": "runner run --json --max-iterations many",
    "loops-mcp --port 1": "mcp --http --port 1",
    "loops-mcp --stdio": "mcp",
    "loops-mcp list-tools": "mcp list-tools",
    "loops --json mode": "status --json",
    "loops self-hosted status": "status --remote",
    "loops --remote cloud status": "status --remote",
  };
  for (const [old, canonical] of Object.entries(cases)) {
    assert.equal(forwarded(old).args.join(" "), canonical);
    assert.match(forwarded(old).deprecation, /^"loops[^"]*" is deprecated; use "loops [^"]+"$/);
  }
});

Deno.test("a machine id is dropped, and the same line says so", () => {
  const { args, deprecation } = forwarded("loops-runner run-once --machine-id box --runner-id r");
  assert.equal(args.join(" "), "runner run-once --json --runner-id r");
  assert.match(deprecation, /^.*deprecated.*--machine-id is ignored.*$/);
});

Deno.test("the daemon's poll interval is dropped under its own name too", () => {
  assert.deepEqual(forwarded("loops daemon run --interval-ms=500").args, ["daemon", "run"]);
});

Deno.test("every other call is left alone", () => {
  for (const line of ["loops show mode", "loops --data-dir mode list", "loops self-hosted push", "toString list"]) {
    assert.deepEqual(forwarded(line), { args: line.split(" ").slice(1) });
  }
});
