import assert from "node:assert/strict";
import { userInfo } from "node:os";
import { Cli, eventually } from "../support/cli.ts";

const IMPORT = ["import", "--crontab", "-"];
const ME = userInfo().username;

/** What Debian's cron 3.0pl1-162 gave for each of these lines. */
const AS_UNDER_CRON = [
  ["cat%one%%two 80\\% \\\\ \\n \\x%", "one\n\ntwo 80% \\\\ \\n \\x\n"],
  ["cat%no newline", "no newline\n"],
  ["cat%", ""],
  ["cat%a\\\\%b\\", "a\\%b\\\n"],
  ["printf '\\%s|' 'a\\\\b' 'c\\d' 'e\\%f' 'g\\\\\\%h' # trailing", "a\\b|c\\d|e%f|g\\%h|"],
  ['echo "$A|$C|$D|${E-unset}|$F|$G|$H"', 'spaced value|single|$HOME/x ~/y||a # not a comment|q|a"b"c\n'],
  ['echo "$0|$SHELL|$PATH|$LOGNAME|${OF_THE_WORKER-unset}"', `/bin/sh|/bin/sh|/usr/bin:/bin|${ME}|unset\n`],
];
const VARIABLES =
  `A = spaced value  \nC='single'\nD=$HOME/x ~/y\nE=""\nF=a # not a comment\n"G"=q\nH=a"b"c\nLOGNAME=x\n`;

Deno.test("an imported job gets what cron gives it", async () => {
  await using cli = new Cli();
  Deno.mkdirSync(`${cli.dir}/other`);
  const cases = [...AS_UNDER_CRON, ["pwd", `${cli.dir}\n`]];
  const stdin = `${VARIABLES}${cases.map(([line]) => `* * * * * ${line}\n`).join("")}` +
    `SHELL=/bin/bash\nHOME=${cli.dir}/other\n@daily echo $0 \${BASH_VERSION:+bash} $PWD`;
  const elsewhere = { cwd: "/", env: { OF_THE_WORKER: "1", PATH: "/bin:/usr/bin:/opt" } };
  const { jobs } = await cli.json([...IMPORT, "--apply"], { ...elsewhere, stdin });
  const outputs = await Promise.all(jobs.map(async ({ loop }) => {
    await cli.json(["run-now", loop.id], elsewhere);
    return await cli.text(["logs", loop.id]);
  }));
  assert.deepEqual(outputs, [...cases.map(([, output]) => output), `/bin/bash bash ${cli.dir}/other\n`]);
});

Deno.test("a backgrounded child outlives its job and the daemon, and a daemon's start is no boot", async () => {
  await using cli = new Cli();
  const child = "(for i in $(seq 600); do [ -e go ] && break; sleep 0.1; done; echo hi; echo hi >&2; touch alive) &";
  const text = await cli.text([...IMPORT, "--apply"], { stdin: `@reboot touch booted\n@yearly ${child}\n` });
  assert.match(text, /crontab -r[^]*loops activate --label crontab/);
  assert.match(await cli.text(["list"]), /touch +held +@reboot/);
  assert.match(await cli.text(["activate", "--label", "crontab"]), /Activated 2 loops/);
  const { id } = (await cli.json(["list"])).find(({ name }) => name !== "touch");
  await cli.text(["daemon", "start"]);
  await cli.text(["run-now", id, "--schedule"]);
  await eventually("the job's end", async () => (await cli.json(["runs", id]))[0].status === "succeeded");
  await cli.text(["daemon", "stop"]);
  Deno.writeTextFileSync(`${cli.dir}/go`, "");
  await eventually("the child", () => Deno.stat(`${cli.dir}/alive`).catch(() => false));
  assert.deepEqual(await cli.json(["runs", "touch"]), []);
  assert.match(await cli.text(["why", "touch"]), /when its machine next starts/);
});

Deno.test("a system crontab is told from a user's, or the doubt is named", async () => {
  await using cli = new Cli();
  const system = await cli.run([...IMPORT, "--json"], { stdin: `@daily ${ME} /srv/a\n@daily deploy /srv/b\n` });
  assert.deepEqual(JSON.parse(system.stdout).jobs.map((job) => job.loop?.target.command ?? job.action), [
    "/srv/a",
    "refused",
  ]);
  assert.match(system.stderr, /line 2: It runs as "deploy"/);
  const refusal = async (stdin, ...flags) => {
    const { code, stderr } = await cli.run([...IMPORT, "--apply", ...flags], { stdin });
    assert.equal(code, 64);
    return stderr;
  };
  assert.match(await refusal("@daily nobody /srv/b"), /"nobody"/);
  assert.match(await refusal("@daily deploy /srv/b"), /stdin:1: .*--system/);
  assert.match(await refusal("@daily deploy /srv/b", "--system"), /runs as "deploy"/);
  assert.match(await refusal("# nothing\n"), /no jobs/);
  assert.match(await refusal("\n61 * * * * true"), /stdin:2: .*minute must be 0-59/);
  const { jobs } = await cli.json(IMPORT, { stdin: "@daily sync /srv\n@daily cd /srv" });
  assert.deepEqual(jobs.map(({ loop }) => loop.target.command), ["sync /srv", "cd /srv"]);
  assert.deepEqual(await cli.json(["list"]), []);
});
