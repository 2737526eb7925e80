import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { LEGACY_BINS } from "../../adapters/legacy/bins.ts";
import { VERSION } from "../../cli/version.ts";
import { formula } from "../../packaging/homebrew.ts";
import { ROOT } from "../../packaging/sources.ts";
import { TARGETS } from "../../packaging/targets.ts";
import { Cli } from "../support/cli.ts";
import { attempt, namesIn, succeed } from "./support.ts";
import { checksums, serveRelease } from "./release.ts";

/** Each platform's file only prints its own target. The real one is installed in offline_test.ts. */
const FILES = Object.fromEntries(
  Object.keys(TARGETS).map((target) => [`loops-${target}`, `#!/bin/sh\necho ${target}\n`]),
);
const NAMES = ["loops", ...Object.keys(LEGACY_BINS)].sort();

/** Pipes the script to a shell, as its users do, on a machine whose `uname` gives this platform. */
function install({ dir }: Cli, url: string, platform = "Linux x86_64", env = {}) {
  const [system, processor] = platform.split(" ");
  Deno.writeTextFileSync(`${dir}/uname`, `#!/bin/sh\n[ $1 = -s ] && echo ${system} || echo ${processor}`, {
    mode: 0o755,
  });
  return attempt("/bin/sh", ["-c", 'cat "$0" | sh', `${ROOT}install.sh`], {
    cwd: dir,
    clearEnv: true,
    env: { PATH: `${dir}:/usr/bin:/bin`, HOME: `${dir}/a home`, LOOPS_RELEASES_URL: url, ...env },
  });
}

Deno.test("install.sh picks the platform's file, and links the legacy names", async () => {
  await using scratch = new Cli();
  await using release = serveRelease({ ...FILES, SHA256SUMS: checksums(FILES) });
  const bin = `${scratch.dir}/a home/.local/bin`;
  const platforms = ["Linux x86_64", "Linux aarch64", "Darwin x86_64", "Darwin arm64"];
  for (const [index, target] of Object.keys(TARGETS).entries()) {
    const { stdout, stderr } = await install(scratch, release.url, platforms[index]);
    assert.equal(stdout, `Installed Loops ${target} as ${bin}/loops\nAdd ${bin} to your PATH.\n`, stderr);
    assert.equal(await succeed(`${bin}/loops-mcp`, []), `${target}\n`);
    assert.deepEqual(namesIn(bin), NAMES);
  }
  await install(scratch, release.url, undefined, { LOOPS_VERSION: "v1.2.3", LOOPS_INSTALL_DIR: "-here" });
  assert.deepEqual(namesIn(`${scratch.dir}/-here`), NAMES);
  assert.equal(release.paths.at(0), "/latest/download/SHA256SUMS");
  assert.equal(release.paths.at(-1), "/download/v1.2.3/loops-x86_64-unknown-linux-gnu");
  assert.match((await install(scratch, release.url, "FreeBSD amd64")).stderr, /on FreeBSD/);
  assert.match((await install(scratch, release.url, "Linux riscv64")).stderr, /on riscv64/);
});

Deno.test("install.sh changes nothing unless the download is whole and runs", async () => {
  await using scratch = new Cli();
  const name = "loops-x86_64-unknown-linux-gnu";
  const broken = { [name]: "#!/bin/sh\nexit 127" };
  const releases = {
    "checksum is wrong": { [name]: "#!/bin/sh\ntouch ran", SHA256SUMS: checksums(FILES) },
    "does not list it": { ...FILES, SHA256SUMS: "<html>" },
    "Cannot download .*SHA256SUMS": FILES,
    "Cannot download .*linux-gnu": { SHA256SUMS: checksums(FILES) },
    "Cannot run": { ...broken, SHA256SUMS: checksums(broken) },
  };
  Deno.writeTextFileSync(`${scratch.dir}/loops`, "the old one");
  for (const [cause, files] of Object.entries(releases)) {
    await using release = serveRelease(files);
    const { code, stderr } = await install(scratch, release.url, undefined, { LOOPS_INSTALL_DIR: scratch.dir });
    assert.equal(code, 1);
    assert.match(stderr, new RegExp(cause));
    assert.equal(Deno.readTextFileSync(`${scratch.dir}/loops`), "the old one");
    assert.deepEqual(namesIn(scratch.dir), ["loops", "uname"]);
  }
});

Deno.test("the formula pairs each platform's file with its own checksum", () => {
  const text = formula(checksums(FILES));
  const blocks = text.split(/^ {2}on_/m);
  for (const [target, { system, processor }] of Object.entries(TARGETS)) {
    const sum = createHash("sha256").update(FILES[`loops-${target}`]).digest("hex");
    const download = new RegExp(`on_${processor} do\\s+url ".*/v${VERSION}/loops-${target}"\\s+sha256 "${sum}"`);
    assert.match(blocks.find((block) => block.startsWith(system)), download);
  }
  assert.equal(formula(`\uFEFF${checksums(FILES).replaceAll("\n", "\r\n\r\n").replaceAll("  ", " *")}`), text);
  assert.throws(() => formula(checksums(FILES).replace(/.*\n/, "")), /must list loops-x86_64-unknown-linux-gnu once/);
});
