import assert from "node:assert/strict";
import { LoopsClient } from "../../adapters/sdk/sdk.ts";
import { bundleSdk } from "../../packaging/sdk.ts";
import { Cli } from "../support/cli.ts";
import { KEY, listen, loopInput, openApi } from "../support/http.ts";

async function run(program: string, args: string[], options) {
  const { success, stdout, stderr } = await new Deno.Command(program, { args, ...options }).output();
  assert.ok(success, new TextDecoder().decode(stderr));
  return new TextDecoder().decode(stdout);
}

Deno.test("each constructor refuses the other's settings before it creates anything", async () => {
  await using scratch = new Cli();
  const { dataDir } = scratch;
  const remote = { HASNA_LOOPS_API_URL: "http://localhost", HASNA_LOOPS_API_KEY: KEY };
  const refused = { code: "CONFIGURATION_ERROR" };
  assert.throws(() => LoopsClient.embedded({ dataDir, env: remote }), refused);
  assert.throws(() => LoopsClient.remote({ env: { ...remote, LOOPS_DATA_DIR: dataDir } }), refused);
  assert.throws(() => LoopsClient.remote({ apiUrl: "http://localhost", env: { HOME: scratch.dir } }), refused);
  assert.throws(() => LoopsClient.remote({ env: { ...remote, HASNA_LOOPS_STORAGE_MODE: "local" } }), refused);
  assert.throws(() => LoopsClient.remote({ env: remote, timeoutMs: 0 }), refused);
  const status = { authority: "remote", transport: "sdk", persistence: "none" };
  assert.partialDeepStrictEqual(LoopsClient.remote({ env: remote }).status(), status);
  assert.deepEqual([...Deno.readDirSync(scratch.dir)], []);
});

Deno.test("close waits for the calls and jobs that are under way", async () => {
  await using scratch = new Cli();
  const client = LoopsClient.embedded({ env: scratch.env });
  await client.createLoop(loopInput("job"));
  const started = client.runNow({ id: "job", mode: "execute", wait: false });
  await Promise.all([client.close(), client.close(), started]);
  await assert.rejects(client.listLoops(), { code: "USAGE_ERROR" });
  const again = LoopsClient.embedded({ dataDir: scratch.dataDir, env: {} });
  assert.partialDeepStrictEqual(await again.listRuns(), { runs: [{ status: "succeeded" }] });
  await again.close();
});

Deno.test("the bundle is light, has portable types and runs on Node", async () => {
  await using scratch = new Cli();
  await using api = await openApi();
  await using server = listen(api.hono.fetch);
  await bundleSdk(scratch.dir);
  assert.doesNotMatch(Deno.readTextFileSync(`${scratch.dir}/sdk.js`), /^import |Zod|core\/capabilities/m);
  assert.doesNotMatch(Deno.readTextFileSync(`${scratch.dir}/sdk.d.ts`), /file:\/\/|^import |import\(/m);

  Deno.writeTextFileSync(
    `${scratch.dir}/typed.ts`,
    `// @ts-types="./sdk.d.ts"
    import { type Loop, LoopsClient } from "./sdk.js";
    const client: LoopsClient = LoopsClient.remote();
    export const loops: Loop[] = (await client.listLoops()).loops;
    // @ts-expect-error The SDK has no such export.
    import { quote } from "./sdk.js";
    // @ts-expect-error A mode is required.
    await client.runNow({ id: "job" });`,
  );
  await run(Deno.execPath(), ["check", "-q", "--no-config", "--all", "typed.ts"], { cwd: scratch.dir });

  Deno.renameSync(`${scratch.dir}/sdk.js`, `${scratch.dir}/sdk.mjs`);
  const script = `import { LoopsClient } from "./sdk.mjs";
    const client = LoopsClient.remote({ apiUrl: "${server.url}", apiKey: "${KEY}" });
    await client.createLoop(${JSON.stringify(loopInput("é/.."))});
    console.log((await client.runNow({ id: "é/..", mode: "execute" })).run.status);
    console.log(await client.getLoop({ id: "missing" }).catch((error) => error.code));
    try { LoopsClient.embedded({ dataDir: "data" }); } catch (error) { console.log(error.message); }
    await client.close();`;
  const options = { cwd: scratch.dir, clearEnv: true, env: { PATH: Deno.env.get("PATH") } };
  const printed = await run("node", ["--input-type=module", "--eval", script], options);
  assert.match(printed, /^succeeded\nLOOP_NOT_FOUND\nCannot open an embedded store outside Deno/);
});
