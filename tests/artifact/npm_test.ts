import assert from "node:assert/strict";
import ts from "typescript";
import manifest from "../../package.json" with { type: "json" };
import { ROOT } from "../../packaging/sources.ts";
import { Deployment } from "../server/deployment.ts";
import { Cli } from "../support/cli.ts";
import { query } from "../support/postgres.ts";
import { namesIn, packaging, runSuite, succeed } from "./support.ts";

const EXPORTS = Object.keys(manifest.exports);
const SDK = ["LoopsError", "isLoopsError"];
const MCP = ["createMcpServer", "mcpTools"];
/** What each export has besides the symbols of Loops 0.4. */
const CURRENT = { ".": [...SDK, ...MCP], "./sdk": SDK, "./mcp": MCP, "./api": ["serveApi"] };

const quoted = (cell) => [...cell.matchAll(/`([^`]+)`/g)].map(([, text]) => text);
const ROWS = Deno.readTextFileSync(`${ROOT}docs/compatibility.md`).split("\n")
  .map((line) => line.split("|").slice(1, -1).map((cell) => cell.trim()))
  .filter(([, , fate]) => ["forwards to", "throws, naming", "types only"].includes(fate))
  .map(([holder, names, fate, use]) => ({
    holder: holder.replaceAll("`", ""),
    names: quoted(names),
    fate,
    replacements: quoted(use),
  }));

let project: Cli;
let tarball: string;
const npm = (...args) => succeed("npm", [...args, "--prefer-offline", "--no-audit", "--no-fund"], { cwd: project.dir });
const inProject = (program, args, env = project.env) =>
  succeed(program, args, { cwd: project.dir, clearEnv: true, env: { ...env, PATH: Deno.env.get("PATH") } });

Deno.test.beforeAll(async () => {
  project = new Cli();
  await packaging("npm.ts");
  tarball = `${project.dir}/${(await npm("pack", "--ignore-scripts", "--silent", ROOT)).trim()}`;
  Deno.writeTextFileSync(`${project.dir}/package.json`, '{ "type": "module" }');
  await npm("install", tarball);
  for (const name of ["symbols.mjs", "forwards.mjs"]) {
    Deno.copyFileSync(new URL(`consumer/${name}`, import.meta.url), `${project.dir}/${name}`);
  }
});
Deno.test.afterAll(() => project[Symbol.asyncDispose]());

Deno.test("the tarball, installed globally, has six executables and passes the artifact suite", async () => {
  await using prefix = new Cli();
  await npm("install", "--global", "--prefix", prefix.dir, tarball);
  assert.equal(namesIn(`${prefix.dir}/bin`).length, 6);
  await runSuite(`${prefix.dir}/bin/loops`);
});

Deno.test("a global install from git runs a job", async () => {
  await using cli = new Cli();
  // A repository of the files as they are now, committed or not.
  const git = (...args) =>
    succeed("git", [`--git-dir=${cli.dir}/loops.git`, `--work-tree=${ROOT}`, ...args], { cwd: ROOT });
  await succeed("git", ["init", "--bare", `${cli.dir}/loops.git`]);
  await git("add", "--all");
  await git(
    "-c",
    "user.name=test",
    "-c",
    "user.email=test@localhost",
    "commit",
    "--no-gpg-sign",
    "--no-verify",
    "-m",
    "Test",
  );
  await npm("install", "--global", "--prefix", `${cli.dir}/prefix`, `git+file://${cli.dir}/loops.git`);
  const options = { program: `${cli.dir}/prefix/bin/loops` };
  await cli.text(["create", "command", "hello", "--every", "1h", "--cmd", "echo hello"], options);
  assert.equal(await cli.text(["run-now", "hello"], options), "hello\n");
});

Deno.test("each of the 13 exports has exactly the symbols of the manual's table, with their fates", async () => {
  assert.equal(EXPORTS.length, 13);
  const table = JSON.stringify({ rows: ROWS, exports: EXPORTS, current: CURRENT });
  const env = { HASNA_LOOPS_API_URL: "http://127.0.0.1", HASNA_LOOPS_API_KEY: "unused" };
  assert.equal(await inProject("node", ["symbols.mjs", table], env), "checked\n");
});

Deno.test("the forwarded symbols work: embedded on Deno, and remote on Node", async () => {
  await inProject(Deno.execPath(), ["run", "-A", "-q", "--unstable-no-legacy-abort", "forwards.mjs"]);
  await using deployment = await Deployment.open();
  const tenant = await deployment.tenant();
  const env = { ...tenant.env, HOME: project.dir, RUNNER_KEY: await tenant.key("library", "worker") };
  const { table, ledger } = JSON.parse(await inProject("node", ["forwards.mjs"], env));
  const applied = await query(deployment.database.superuserDsn, `SELECT id, checksum FROM ${table} ORDER BY id`);
  assert.ok(applied.length > 0);
  assert.deepEqual(ledger.slice(0, applied.length), applied);
});

Deno.test("every symbol has a type, which needs no other package", () => {
  const imports = ROWS.filter(({ holder }) => EXPORTS.includes(holder)).map(({ holder, names }, row) =>
    `import type { ${names.map((name) => `${name} as ${name}${row}`)} } from "@hasna/loops${holder.slice(1)}";`
  );
  Deno.writeTextFileSync(
    `${project.dir}/typed.ts`,
    `${imports.join("\n")}
    import { createMcpServer, type Loop, LoopsClient, Store } from "@hasna/loops";
    const client: LoopsClient = LoopsClient.remote();
    export const loops: Loop[] = [...(await client.listLoops()).loops, await new LoopsClient().get("job")];
    await createMcpServer(client).close();
    // @ts-expect-error A mode is required.
    await client.runNow({ id: "job" });
    // @ts-expect-error A store has no methods.
    new Store().listLoops();`,
  );
  const options = { strict: true, module: ts.ModuleKind.NodeNext, target: ts.ScriptTarget.ES2022, types: [] };
  const faults = ts.getPreEmitDiagnostics(ts.createProgram([`${project.dir}/typed.ts`], options));
  assert.deepEqual(
    faults.map(({ file, messageText }) => `${file?.fileName}: ${ts.flattenDiagnosticMessageText(messageText, " ")}`),
    [],
  );
});
