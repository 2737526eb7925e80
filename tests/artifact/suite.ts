/** What every artifact must do, wherever it lies. `LOOPS_BIN` names it; `deno task test:artifact` runs this. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { LEGACY_BINS } from "../../adapters/legacy/bins.ts";
import { VERSION } from "../../cli/version.ts";
import { Deployment, Role } from "../server/deployment.ts";
import { Cli, eventually, LOOPS_BIN } from "../support/cli.ts";
import { attempt } from "./support.ts";

assert.ok(Deno.env.get("LOOPS_BIN")?.startsWith("/"), "Set LOOPS_BIN to the full path of the executable to test");

let deployment: Deployment;
/** Every test shares its home, so that an offline file unpacks once. */
let cli: Cli;
let proxy: Deno.HttpServer;
const proxied: string[] = [];
let stores = 0;

Deno.test.beforeAll(async () => {
  deployment = await Deployment.open();
  cli = deployment.cli;
  proxy = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, ({ url }) => {
    proxied.push(url);
    return new Response(null, { status: 502 });
  });
  // A cold cache, no runtime to borrow, a project's broken settings, and a witness to any download.
  Deno.mkdirSync(`${cli.dir}/bin`);
  for (const name of ["deno", "node"]) Deno.symlinkSync("/usr/bin/false", `${cli.dir}/bin/${name}`);
  for (const name of ["deno.json", "package.json"]) Deno.writeTextFileSync(`${cli.dir}/${name}`, "{ broken");
  const PATH = `${cli.dir}/bin:/usr/bin:/bin`;
  Object.assign(cli.env, {
    DENO_DIR: `${cli.dir}/deno-cache`,
    PATH,
    HTTPS_PROXY: `http://127.0.0.1:${proxy.addr.port}`,
  });
  for (const name of Object.keys(LEGACY_BINS)) {
    const installed = `${dirname(LOOPS_BIN)}/${name}`;
    Deno.symlinkSync(existsSync(installed) ? installed : LOOPS_BIN, `${cli.dir}/bin/${name}`);
  }
});
Deno.test.afterAll(() => Promise.all([deployment?.[Symbol.asyncDispose](), proxy?.shutdown()]));

const freshStore = () => ({ LOOPS_DATA_DIR: `${cli.dir}/data-${++stores}` });

/** A command line as it would be typed, for `spawn` or `run`. */
function typed(line: string, options = {}) {
  const [name, ...args] = line.split(" ");
  return [args, { ...options, program: name === "loops" ? LOOPS_BIN : `${cli.dir}/bin/${name}` }];
}

/** Checks that an old spelling does what the canonical one does, after one more line on stderr. */
async function same(old: string, canonical: string, code: number, options = {}) {
  const [was, is] = await Promise.all([old, canonical].map((line) => cli.run(...typed(line, options))));
  assert.equal(is.code, code, `${canonical}: ${is.stderr}`);
  const [deprecation, ...rest] = was.stderr.split("\n");
  assert.match(deprecation, /^warning: "loops[^"]*" is deprecated; use "loops [^"]+"$/);
  assert.deepEqual([was.code, was.stdout, rest.join("\n")], [is.code, is.stdout, is.stderr], old);
  return is.stdout;
}

/** Checks that both spellings of a service end well on SIGTERM, with the same words. */
async function sameOnSigterm(old: string, canonical: string, ready: RegExp, env) {
  const logs = [];
  for (const line of [old, canonical]) {
    const role = new Role(cli.spawn(...typed(line, { env })));
    await role.logged(ready);
    assert.equal(await role.stop("SIGTERM"), 0, role.log);
    logs.push(role.log.replace(/^warning: .* is deprecated.*\n/m, "").replace(/\b[\da-f-]*\d[\w:.-]*/g, "N"));
  }
  assert.deepEqual(...logs.map((log) => log.split("\n").sort()));
}

Deno.test("it creates a store, schedules a loop in the background and shows its output", async () => {
  const env = freshStore();
  assert.equal(await cli.text(["--version"]), `${VERSION}\n`);
  await cli.text(["create", "command", "a  *b", "--every", "1s", "--cmd", 'echo "it\'s $((6 * 7))"'], { env });
  // The daemon is this program again, also when a legacy name starts it.
  await cli.text(...typed("loops-daemon start", { env }));
  try {
    const succeeded = async () => (await cli.json(["runs", "a  *b", "--status", "succeeded"], { env }))[0];
    assert.equal(await cli.text(["logs", (await eventually("a run", succeeded)).id], { env }), "it's 42\n");
  } finally {
    await cli.text(["daemon", "stop"], { env });
  }
});

Deno.test("exit statuses and signals pass through", async () => {
  const env = freshStore();
  await cli.text(["create", "command", "bad", "--every", "1h", "--cmd", "exit 9"], { env });
  for (const [line, code] of [["loops run-now bad", 1], ["loops show none", 3], ["loops lsit", 64]]) {
    assert.equal((await cli.run(...typed(line, { env }))).code, code, line);
  }
  const daemon = cli.spawn(["daemon", "run"], { env });
  const role = new Role(daemon);
  const { pid } = await eventually("the daemon", async () => {
    const state = await cli.json(["daemon", "status"], { env });
    return state.running && state;
  });
  assert.equal(pid, daemon.pid);
  await role.stop("SIGKILL");
  assert.equal((await daemon.status).signal, "SIGKILL");
});

Deno.test("it migrates PostgreSQL, and runs a job through a server and a runner", async () => {
  const { migratorDsn, envFile } = await deployment.cluster.createDatabase();
  const env = { HASNA_LOOPS_MIGRATOR_DATABASE_URL: migratorDsn };
  assert.ok((await cli.json(["admin", "init", "--env-file", envFile], { env })).applied.length > 0);
  const tenant = await deployment.tenant();
  const runner = await tenant.startRunner("one");
  await cli.text(["create", "command", "far", "--every", "1h", "--cmd", "echo far"], { env: tenant.env });
  assert.equal(await cli.text(["run-now", "far"], { env: tenant.env }), "far\n");
  assert.equal(await runner.stop("SIGTERM"), 0);
});

Deno.test("its templates are inside it", async () => {
  assert.ok((await cli.json(["templates", "list"], { env: freshStore() })).length > 0);
});

Deno.test("its dashboard is inside it", async () => {
  const ui = new Role(cli.spawn(["ui", "--port", "0"], { env: freshStore() }));
  for (const origin of [(await ui.logged(/Open (\S+)\/#/))[1], deployment.server.url]) {
    assert.match(await (await fetch(`${origin}/ui/app.js`)).text(), /Sign in to Loops/);
  }
  assert.equal(await ui.stop("SIGTERM"), 0);
});

Deno.test("a service starts the installed executable, never a cache", async () => {
  const env = { ...freshStore(), PATH: `${dirname(LOOPS_BIN)}:${cli.env.PATH}` };
  const { path } = await cli.json(["daemon", "install", "--platform", "linux", "--dir", "units"], { env });
  const [start] = /^ExecStart=.*/m.exec(Deno.readTextFileSync(path));
  assert.ok([LOOPS_BIN, Deno.realPathSync(LOOPS_BIN)].some((file) => start.includes(file)), start);
});

Deno.test("loops-daemon is loops daemon", async () => {
  const env = freshStore();
  await same("loops-daemon status", "loops daemon status --json", 0, { env });
  await same("loops-daemon run --concurrency 0", "loops daemon run --json --agent-concurrency 0", 64, { env });
  await same("loops-daemon run", "loops daemon run --json", 78, {
    env: { HASNA_LOOPS_API_URL: deployment.server.url },
  });
  await sameOnSigterm("loops-daemon run --drain 1s", "loops daemon run --json --drain 1s", /started/i, env);
});

Deno.test("loops-api is loops api", async () => {
  const env = freshStore();
  assert.equal(JSON.parse(await same("loops-api", "loops api status --json", 0, { env })).service, "loops-api");
  await same("loops-api serve --prot 1", "loops api serve --json --prot 1", 64, { env });
  await same("loops-api status", "loops api status --json", 78, { env: { HASNA_LOOPS_API_KEY: "alone" } });
  await sameOnSigterm("loops-api serve --port 0", "loops api serve --json --port 0", /tokenFile/, env);
});

Deno.test("loops-serve is loops server, and loops admin", async () => {
  const { serverEnv, migratorDsn } = deployment.database;
  const env = { HASNA_LOOPS_MIGRATOR_DATABASE_URL: migratorDsn };
  await same("loops-serve migrate --dry-run", "loops admin migrate --json --dry-run", 0, { env });
  await same("loops-serve version", "loops --version --json", 0);
  await same("loops-serve serve --port x", "loops server --json --port x", 64, { env: serverEnv });
  await same("loops-serve", "loops server --json", 78, { env });
  await sameOnSigterm("loops-serve --port 0", "loops server --json --port 0", /listening/, serverEnv);
});

Deno.test("loops-runner is loops runner, and by itself loops runner status", async () => {
  const env = await (await deployment.tenant()).runnerEnv("two");
  await same("loops-runner", "loops runner status --json", 0, { env });
  await same("loops-runner run --drain 5", "loops runner --json --drain 5", 64, { env });
  await same("loops-runner run", "loops runner --json", 78, { env: { ...env, LOOPS_RUNNER_ID: undefined } });
  await sameOnSigterm("loops-runner run", "loops runner --json", /is online/, env);
});

Deno.test("loops-mcp is loops mcp, with nothing but protocol on stdout", async () => {
  const env = freshStore();
  const stdin = [
    {
      id: 1,
      method: "initialize",
      params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "1" } },
    },
    { method: "notifications/initialized" },
    { id: 2, method: "tools/list" },
    { id: 3, method: "tools/call", params: { name: "loops_show", arguments: { idOrName: "none" } } },
  ].map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`).join("");
  const lines = await same("loops-mcp --stdio", "loops mcp", 0, { env, stdin });
  const [hello, listing, missing, ...more] = lines.trimEnd().split("\n").map((line) => JSON.parse(line).result);
  assert.deepEqual([hello.serverInfo.name, missing.isError, more], ["loops", true, []]);
  assert.ok(listing.tools.some(({ name }) => name === "loops_list"));
  await same("loops-mcp list-tools", "loops mcp list-tools", 0);
  await same("loops-mcp --port x", "loops mcp --http --port x", 64, { env });
  await same("loops-mcp --stdio", "loops mcp", 78, { env: { HASNA_LOOPS_API_KEY: "alone" } });
  await sameOnSigterm("loops-mcp --port 0", "loops mcp --http --port 0", /Serving/, env);
});

Deno.test("the mode commands follow the table of legacy values", async () => {
  const remote = (await deployment.tenant()).env;
  const mode = (HASNA_LOOPS_STORAGE_MODE, env = {}) => ({ env: { ...env, HASNA_LOOPS_STORAGE_MODE } });
  const local = await same("loops mode --json", "loops status --json", 0, mode("local", freshStore()));
  assert.equal(JSON.parse(local).authority, "embedded");
  await same("loops mode", "loops status", 78, mode("cloud"));
  for (const old of ["loops self-hosted status --json", "loops cloud status --json"]) {
    assert.doesNotMatch(await same(old, "loops status --remote --json", 0, { env: remote }), /self_hosted|cloud|mode/i);
    await same(old, "loops status --remote --json", 78);
    await same(old, "loops status --remote --json", 78, mode("local", remote));
  }
});

Deno.test("a compiled binary goes by argv[0], and a script by its path", async () => {
  using file = await Deno.open(LOOPS_BIN);
  const start = new Uint8Array(2);
  await file.read(start);
  const args = ["-c", 'exec -a loops-serve "$0" version', LOOPS_BIN];
  const { code } = await attempt("/bin/bash", args, {
    cwd: cli.dir,
    clearEnv: true,
    env: { HOME: cli.dir, PATH: cli.env.PATH },
  });
  assert.equal(code, new TextDecoder().decode(start) === "#!" ? 64 : 0);
});

Deno.test("nothing was downloaded", () => assert.deepEqual(proxied, []));
