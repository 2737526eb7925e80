import assert from "node:assert/strict";
import { Deployment } from "../server/deployment.ts";

Deno.test("files and crontabs work through a server", async (t) => {
  await using deployment = await Deployment.open();
  const { cli } = deployment;
  const tenant = await deployment.tenant();
  const { env } = tenant;
  await tenant.startRunner("runner-1");

  await t.step("a file larger than other bodies applies, exports and prunes", async () => {
    const many = Array.from({ length: 150 }, (_, index) => ({
      name: `job-${index}`,
      every: "1d",
      cmd: "true",
      description: "x".repeat(9000),
    }));
    const here = { name: "here", every: "1d", cmd: "pwd", cwd: "ops" };
    const save = (loops) => Deno.writeTextFileSync(`${cli.dir}/loops.json`, JSON.stringify({ loops }));
    Deno.mkdirSync(`${cli.dir}/ops`);
    save([here, ...many]);
    assert.equal((await cli.json(["apply", `${cli.dir}/loops.json`], { env, cwd: "/" })).changes.length, 151);
    await cli.text(["run-now", "here"], { env });
    assert.equal(await cli.text(["logs", "here"], { env }), `${cli.dir}/ops\n`);
    const stdin = await cli.text(["export", "--definitions"], { env });
    assert.match(await cli.text(["apply", "-"], { env, stdin }), /^No changes: 151/);
    save([here, { ...here, name: "late", every: undefined, at: "2020-01-01" }]);
    assert.match(
      (await cli.run(["apply", "loops.json", "--prune"], { env })).stderr,
      /loops\.json:1:\d+: "late": .*passed/,
    );
    save([here]);
    assert.match(await cli.text(["apply", "loops.json", "--prune"], { env }), /150 archived, 1 unchanged/);
  });

  await t.step("a crontab's job runs on the runner as under cron", async () => {
    const stdin = "A=b\n@daily cat; echo $A $PWD $PATH%input";
    await cli.text(["import", "--crontab", "-", "--apply", "--machine", "runner-1"], { env, stdin });
    assert.match(await cli.text(["activate"], { env }), /Activated 1 loop/);
    await cli.text(["run-now", "cat"], { env });
    assert.equal(await cli.text(["logs", "cat"], { env }), `input\nb ${cli.dir} /usr/bin:/bin\n`);
  });

  await t.step("a key that only reads cannot export prompts and variables", async () => {
    const reader = { ...env, HASNA_LOOPS_API_KEY: await tenant.key("bob", "readonly") };
    assert.equal((await cli.run(["export", "--definitions"], { env: reader })).code, 77);
  });
});
