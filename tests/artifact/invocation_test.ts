import assert from "node:assert/strict";
import { LEGACY_BINS } from "../../adapters/legacy/bins.ts";
import { RUNTIME_FLAGS } from "../../cli/self.ts";
import { DIST } from "../../packaging/bundle.ts";
import { Cli } from "../support/cli.ts";
import { attempt } from "./support.ts";

Deno.test("with no launcher, as in a compiled binary, the real argv[0] picks the command", async () => {
  await using cli = new Cli();
  const asName = (name, ...args) =>
    attempt(
      "/bin/bash",
      ["-c", 'exec -a "$0" "$@"', name, `${DIST}/deno`, "run", "-q", ...RUNTIME_FLAGS, `${DIST}/cli.js`, ...args],
      { clearEnv: true, env: cli.env },
    );
  const commands = ["daemon", "api", "server", "runner", "mcp"];
  for (const [index, name] of Object.keys(LEGACY_BINS).entries()) {
    const { stdout, stderr } = await asName(`/some where/${name}`, "--help");
    assert.ok(stdout.startsWith(`Usage: loops ${commands[index]} `), stdout);
    assert.match(stderr, new RegExp(`^warning: "${name}" is deprecated[^\n]*\n$`));
  }
  // A copy under a legacy name starts its daemon in this way.
  for (const call of [["loops-x86_64-apple-darwin"], ["loops-daemon", "--as=loops"]]) {
    assert.deepEqual(await asName(...call), { code: 0, stdout: await cli.text([]), stderr: "" });
  }
});
