import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { Machine } from "../support/machine.ts";
import { event, shellTemplate, standIn } from "./support.ts";

const create = (
  envelope,
  ...flags: string[]
) => ["routes", "create", "generic", "--event-json", JSON.stringify(envelope), ...flags];

Deno.test("an event comes from a flag, a file, the environment or stdin, and a dry run opens no store", async () => {
  await using cli = new Machine();
  const saved = `\uFEFF${JSON.stringify(event("a"), null, 2).replaceAll("\n", "\r\n")}\r\n`;
  Deno.writeTextFileSync(`${cli.dir}/event.json`, saved);
  const dryRun = ["routes", "create", "generic", "--dry-run", "--provider", "Claude"];
  const preview = await cli.json([...dryRun, "--event-json", saved]);
  assert.equal(preview.workflow.name, "event:generic:ci:check.failed:a:workflow");
  assert.deepEqual(await cli.json([...dryRun, "--event-file", "event.json"]), preview);
  assert.deepEqual(await cli.json(dryRun, { env: { HASNA_EVENT_JSON: saved } }), preview);
  assert.deepEqual(await cli.json(dryRun, { stdin: saved }), preview);
  for (
    const [args, cause] of [
      [create({ id: "a" }), /type: expected string/],
      [create(event("a"), "--max-active", "many"), /--max-active: .*whole number/],
      [create(event("a"), "--provider-rule", "a=b:nobody"), /provider rule/],
      [create(event("a"), "--route", "r", "--max-active", "9"), /--route with --max-active/],
    ]
  ) {
    const { code, stderr } = await cli.run(args);
    assert.equal(code, 64);
    assert.match(stderr, cause);
  }
  assert.ok(!existsSync(cli.dataDir));
  const { code, stderr } = await cli.run(create(event("a"), "--preflight"));
  assert.deepEqual([code, /codewith/.test(stderr), await cli.json(["routes", "list"])], [64, true, []]);
});

Deno.test("without a daemon, ticks work through the items of a route in a file", async () => {
  await using cli = new Machine();
  await (await cli.app()).importTemplate(shellTemplate("note", { job: 'echo "$EVENT" >> seen; test -e mended' }));
  for (const path of ["repo/.git", "repo/sub", "outside"]) Deno.mkdirSync(`${cli.dir}/${path}`, { recursive: true });
  Deno.symlinkSync(`${cli.dir}/outside`, `${cli.dir}/repo/link`);
  Deno.writeTextFileSync(`${cli.dir}/repo/route.yaml`, "name: ci\ntemplate: note\nroot: .\nmaxActivePerProject: 1\n");
  const send = (id: string, cwd: string) =>
    create(event(id, { cwd: `${cli.dir}/${cwd}` }), "--route-file", "repo/route.yaml");
  const { workItem } = await cli.json(send("$(touch hit)", "repo"));
  assert.match(await cli.text(send("b", "repo/sub")), /Deferred .*project .*repo is at its limit of 1/);
  assert.match((await cli.run(send("c", "repo/link"))).stderr, /may name only a directory in/);
  await cli.run(["tick"]);
  assert.match(await cli.text(["routes", "show", workItem.id.slice(0, 20)]), /Status +failed\nReason +Step "job"/);
  cli.touch("repo/mended");
  assert.equal((await cli.run(["routes", "requeue", workItem.id])).code, 64);
  assert.match(await cli.text(["route", "requeue", workItem.id, "--reason", "mended"]), /now deferred/);
  for (const _ of [1, 2]) await cli.text(["tick"]);
  assert.equal((await cli.json(["routes", "list", "--status", "succeeded"])).length, 2);
  assert.deepEqual(cli.lines("repo/seen"), ["$(touch hit)", "b", "$(touch hit)"]);
  assert.deepEqual(await cli.json(["list"]), []);
});

Deno.test("a provider that is full puts the item off", async () => {
  await using cli = new Machine();
  standIn(`${cli.dir}/bin`, "codewith", `echo "$@" >> ${cli.dir}/calls; echo '{"activeRunCount":2}'`);
  await cli.text(create(event("a"), "--auth-profile", "p", "--codewith-active-cap", "2"));
  await cli.run(["tick"]);
  const [{ status, attempts }] = await cli.json(["routes", "list"]);
  assert.deepEqual([status, attempts, cli.lines("calls")], ["queued", 0, [
    "--auth-profile p agent diagnostics --json",
  ]]);
  await cli.text(["routes", "provider-check", "--cap", "3"], { env: { PATH: `${cli.dir}/bin` } });
});

Deno.test("a restored store admits nothing until it is activated", async () => {
  await using source = new Machine();
  await (await source.app()).importTemplate(shellTemplate("note", { job: 'echo "$EVENT" >> seen' }));
  for (const id of "ab") await source.text(create(event(id), "--template", "note", "--max-active", "1"));
  await source.text(["backup", "create", "snapshot"]);
  await using cli = new Machine();
  await cli.text(["backup", "restore", `${source.dir}/snapshot`]);
  await cli.text(["tick"]);
  assert.deepEqual(source.lines("seen"), []);
  await cli.text(["activate"]);
  for (const _ of [1, 2]) await cli.text(["tick"]);
  assert.deepEqual(source.lines("seen"), ["a", "b"]);
});

Deno.test("an item backs off, is cancelled, and ends as a dead letter that health and an alert tell of", async () => {
  await using cli = new Machine();
  await (await cli.app()).importTemplate(shellTemplate("fail", { job: "exit 3" }));
  await cli.text(["notify", "default", "--notify", 'command:echo "$LOOPS_ALERT_TITLE" >> told']);
  const { workItem: { id } } = await cli.json(create(event("a"), "--template", "fail", "--max-attempts", "2"));
  const item = async () => (await cli.json(["routes", "show", id])).item;
  await cli.run(["tick"]);
  const { status, nextAttemptAt, updatedAt } = await item();
  assert.deepEqual([status, Date.parse(nextAttemptAt) - Date.parse(updatedAt)], ["queued", 120_000]);
  await cli.text(["routes", "cancel", id]);
  await cli.text(["routes", "requeue", id, "--reason", "now", "--keep-attempts"]);
  await cli.run(["tick"]);
  const health = await cli.run(["health"]);
  assert.equal(health.code, 1);
  assert.match(health.stdout, /route generic-event +route_functional +Work item \w+ is dead_letter/);
  await cli.text(["tick"]);
  assert.deepEqual(cli.lines("told"), ["route generic-event is failing"]);
  await cli.text(["routes", "cancel", id]);
  await cli.text(["health"]);
});

Deno.test("the tenant's budget stops routed agents, with one alert", async () => {
  await using cli = new Machine();
  const success = new URL("../fixtures/agents/codex-success.jsonl", import.meta.url).pathname;
  standIn(`${cli.dir}/bin`, "codex", `cat > /dev/null; echo started >> ${cli.dir}/calls; cat ${success}`);
  await cli.text(["budget", "set", "10tokens/month"]);
  await cli.text(["notify", "default", "--notify", 'command:echo "$LOOPS_ALERT_EVENT" >> told']);
  for (const id of "abc") {
    await cli.text(create(event(id), "--provider", "codex", "--worktree-mode", "off", "--max-active", "1"));
  }
  for (const _ of [1, 2, 3, 4]) await cli.run(["tick"]);
  const [last, next] = await cli.json(["routes", "list"]);
  assert.deepEqual([last.status, last.attempts, next.status, cli.lines("calls").length], ["queued", 0, "queued", 1]);
  assert.match(last.lastReason, /budget/i);
  assert.equal(cli.lines("told").filter((told) => told === "budget").length, 1);
});
