import assert from "node:assert/strict";
import { VERSION } from "../../cli/version.ts";
import { bundleNames, DIST } from "../../packaging/bundle.ts";
import { ROOT } from "../../packaging/sources.ts";
import { Cli } from "../support/cli.ts";
import { checksums, serveRelease } from "./release.ts";
import { attempt, namesIn, packaging, runSuite, succeed } from "./support.ts";

let built: Cli;
let file: string;
Deno.test.beforeAll(async () => {
  built = new Cli();
  file = (await packaging("compile.ts", ["--offline", "--out", built.dir])).trim();
});
Deno.test.afterAll(() => built[Symbol.asyncDispose]());

const version = (program, env) =>
  attempt(program, ["--version"], { clearEnv: true, env: { PATH: "/nowhere", ...env } });
const ANSWER = { code: 0, stdout: `${VERSION}\n`, stderr: "" };

Deno.test("the offline file, as install.sh installs it, passes the artifact suite", async () => {
  await using home = new Cli();
  const files = { [`loops-${Deno.build.target}`]: Deno.readFileSync(file) };
  await using release = serveRelease({ ...files, SHA256SUMS: checksums(files) });
  const env = { ...home.env, LOOPS_RELEASES_URL: release.url, LOOPS_INSTALL_DIR: `${home.dir}/my bin` };
  await succeed(`${ROOT}install.sh`, [], { clearEnv: true, env });
  await runSuite(`${home.dir}/my bin/loops`);
});

Deno.test("first runs that race unpack one private copy, which is kept, and mended if files go", async () => {
  await using home = new Cli();
  const env = { HOME: home.dir };
  assert.deepEqual(await Promise.all([1, 2, 3].map(() => version(file, env))), [ANSWER, ANSWER, ANSWER]);
  const cache = `${home.dir}/.cache/loops`;
  const [copy, ...others] = namesIn(cache);
  const whole = ["deno", ...bundleNames()].sort();
  assert.deepEqual([others, namesIn(`${cache}/${copy}`)], [[], whole]);
  assert.equal(Deno.statSync(cache).mode & 0o777, 0o700);

  const changedAt = () => Deno.statSync(cache).mtime.getTime();
  const before = changedAt();
  assert.deepEqual([await version(file, env), changedAt()], [ANSWER, before]);
  Deno.removeSync(`${cache}/${copy}/daemon.js`);
  assert.deepEqual([await version(file, env), namesIn(`${cache}/${copy}`)], [ANSWER, whole]);
});

Deno.test("a damaged file, or nowhere to unpack, is an error that leaves nothing behind", async () => {
  await using home = new Cli();
  Deno.writeFileSync(`${home.dir}/cut`, Deno.readFileSync(file).subarray(0, 1_000_000), { mode: 0o755 });
  const cut = await version(`${home.dir}/cut`, { XDG_CACHE_HOME: home.dir });
  assert.deepEqual([cut.code, namesIn(`${home.dir}/loops`)], [1, []]);
  assert.match(cut.stderr, /this file is damaged/);
  for (const env of [{}, { XDG_CACHE_HOME: `${home.dir}/cut` }]) {
    const { code, stderr } = await version(file, env);
    assert.equal(code, 78);
    assert.match(stderr, /set XDG_CACHE_HOME/);
  }
});

Deno.test("deno compile embeds every bundle", async () => {
  await using scratch = new Cli();
  // Deno stands in for the base binary, which would be a download. The result proves its inputs, but does not run.
  const args = ["--target", Deno.build.target, "--out", scratch.dir];
  const path = (await packaging("compile.ts", args, { DENORT_BIN: Deno.execPath() })).trim();
  const binary = Deno.readFileSync(path);
  const haystack = Buffer.from(binary.buffer);
  for (const name of bundleNames()) assert.ok(haystack.includes(Deno.readFileSync(`${DIST}/${name}`)), name);
  await assert.rejects(packaging("compile.ts", ["--target", "windows"]), /choose from x86_64/);
});
