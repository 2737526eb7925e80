import assert from "node:assert/strict";
import { dirname } from "node:path";
import { Cli, LOOPS_BIN } from "../support/cli.ts";
import { startCluster } from "../support/postgres.ts";
import { Role } from "./deployment.ts";

Deno.test("the manual's five commands lead from an empty database to a job on a runner", async () => {
  const manual = await Deno.readTextFile(new URL("../../docs/server.md", import.meta.url));
  const [prepare, serve, work, use] = [...manual.matchAll(/```sh\n([^`]*)```/g)].map(([, script]) => script);
  assert.equal((prepare + serve + work).match(/\bloops /g).length, 5);

  await using cli = new Cli();
  await using cluster = await startCluster();
  const { migratorDsn } = await cluster.createDatabase();
  const { LOOPS_DATA_DIR: _, ...bare } = cli.env;
  // The reader's own database and a free port stand in for those of the page.
  const env = { ...bare, PATH: `${dirname(LOOPS_BIN)}:${bare.PATH}`, PORT: "0" };
  const terminals = [];
  const terminal = (script) => {
    const options = { args: ["-ec", script], cwd: cli.dir, env, clearEnv: true, stdout: "piped", stderr: "piped" };
    terminals.push(new Role(new Deno.Command("/bin/sh", { ...options, stdin: "null" }).spawn()));
    return terminals.at(-1);
  };
  try {
    const setUp = prepare.replace(/postgres:\S+/, migratorDsn);
    const first = terminal(setUp);
    assert.equal(await first.exited, 0, first.log);
    const [, url] = await terminal(`exec ${serve}`).logged(/Server listening on (\S+)/);
    const atServer = (script) => script.replaceAll(/http:\/\/\S+/g, url);
    await terminal(`exec ${atServer(work)}`).logged(/Runner runner-1 is online/);
    const again = terminal(`${setUp.split("\n")[0]}\n${atServer(use)}`);
    assert.equal(await again.exited, 0, again.log);
    assert.match(again.log, /^Hello from hello$/m);
  } finally {
    for (const role of terminals.toReversed()) await role.stop("SIGTERM");
  }
});
