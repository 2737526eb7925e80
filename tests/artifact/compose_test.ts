import assert from "node:assert/strict";
import { dirname } from "node:path";
import { CORE_SCHEMA, load, mergeTag } from "js-yaml";
import { ROOT } from "../../packaging/sources.ts";
import { Role } from "../server/deployment.ts";
import { Cli, LOOPS_BIN } from "../support/cli.ts";
import { startCluster } from "../support/postgres.ts";
import { succeed } from "./support.ts";

Deno.test("the compose file's commands, run without containers, bring up a service that runs a job", async () => {
  await using cluster = await startCluster();
  await using cli = new Cli();
  Object.assign(cli.env, { LOOPS_DATA_DIR: undefined });
  const text = Deno.readTextFileSync(`${ROOT}compose.yaml`).replaceAll("/etc/loops", cli.dir).replaceAll("$$", "$");
  const { admin, server, runner } = load(text, { schema: CORE_SCHEMA.withTags(mergeTag) }).services;
  for (const volume of ["server", "runner"]) Deno.mkdirSync(`${cli.dir}/${volume}`);
  const [variable] = Object.keys(admin.environment);
  const owner = { [variable]: (await cluster.createDatabase({ owner: "postgres" })).migratorDsn };

  const prepare = async () => {
    const env = { ...owner, HOME: cli.dir, DENO_DIR: cli.env.DENO_DIR, PATH: `${dirname(LOOPS_BIN)}:${cli.env.PATH}` };
    await succeed("/bin/sh", [admin.entrypoint[1], ...admin.command], { clearEnv: true, env });
    return Deno.readTextFileSync(`${cli.dir}/runner/env`);
  };
  const first = await prepare();
  assert.equal(await prepare(), first);
  Deno.removeSync(`${cli.dir}/runner/env`);
  assert.notEqual(await prepare(), first);

  const onLoopback = { "0.0.0.0": "127.0.0.1", "8787": "0" };
  const serving = new Role(cli.spawn(server.command.map((word) => onLoopback[word] ?? word)));
  const [url] = await serving.logged(/http:\/\/127\.0\.0\.1:\d+/);
  const running = new Role(cli.spawn(runner.command.map((word) => word.replace("http://server:8787", url))));
  await running.logged(/is online/);
  const mint = `admin key create --env-file ${cli.dir}/server/env --tenant default --principal me --role admin`;
  const env = { HASNA_LOOPS_API_URL: url, HASNA_LOOPS_API_KEY: (await cli.json(mint.split(" "), { env: owner })).key };
  await cli.text(["create", "command", "hello", "--every", "1h", "--cmd", "echo hello"], { env });
  assert.equal(await cli.text(["run-now", "hello"], { env }), "hello\n");
  assert.deepEqual([await running.stop("SIGTERM"), await serving.stop("SIGTERM")], [0, 0]);
});
