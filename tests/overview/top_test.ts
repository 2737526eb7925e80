import assert from "node:assert/strict";
import { Role } from "../server/deployment.ts";
import { Cli, LOOPS_BIN } from "../support/cli.ts";
import { needProgram } from "../support/debian.ts";

Deno.test("off a terminal, top prints its table once, failing loops first", async () => {
  await using cli = new Cli();
  await cli.create("a-fine", "true", "--every", "1d");
  await cli.create("broken", "printf 'no \\033[1mdisk\\a\\n' >&2; exit 2", "--every", "1d");
  await cli.run(["run-now", "broken"]);
  const text = await cli.text(["top"]);
  assert.match(text, /^1 failing {2}0 running {2}1 scheduled.*daemon down$/m);
  assert.match(text, /^broken +failing +x .*code 2: no disk\na-fine +scheduled .*every 1d$/m);
  assert.equal((await cli.json(["top", "FINE", "--only", "Scheduled"])).total, 1);
  const refused = await cli.run(["top", "--only", "sad"]);
  assert.deepEqual([refused.code, /choose from failing/.test(refused.stderr)], [64, true]);
});

Deno.test("on a terminal, top follows changes, pages, filters, and gives the screen back", async () => {
  await needProgram("script", "bsdutils");
  await using cli = new Cli();
  for (const name of ["a", "b", "c"]) await cli.create(name, "true", "--every", "1d");
  const child = new Deno.Command("script", {
    args: ["-qec", 'stty rows 7 cols 70; exec "$LOOPS" top', "/dev/null"],
    clearEnv: true,
    env: { ...cli.env, LOOPS: LOOPS_BIN, TERM: "xterm", NO_COLOR: "1" },
    stdin: "piped",
    stdout: "piped",
    stderr: "piped",
  }).spawn();
  const top = new Role(child);
  const keys = child.stdin.getWriter();
  const press = (key: string) => keys.write(new TextEncoder().encode(key));
  try {
    await top.logged(/1-2 of 3 loops/);
    await cli.text(["pause", "a"]);
    await top.logged(/1 paused/);
    await press("n");
    await top.logged(/a +paused[^]*3-3 of 3 loops/);
    await press("f");
    await top.logged(/No loops to show[^]*of 0 failing/);
    await press("q");
    assert.equal(await top.exited, 0);
    assert.ok(top.log.endsWith("\x1b[?25h\x1b[?1049l"));
  } finally {
    await keys.close().catch(() => {});
    await top.stop("SIGTERM");
  }
});
