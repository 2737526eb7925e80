import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { Machine } from "../support/machine.ts";
import { Todos } from "../support/todos.ts";

const DAILY = { type: "interval", everyMs: 86_400_000 };

async function add(machine, name, command, cwd = undefined, schedule = DAILY) {
  const app = await machine.app();
  return (await app.createLoop({ name, schedule, target: { type: "command", shell: true, command, cwd } })).loop;
}

async function failing(machine, ...names) {
  for (const name of names) {
    await add(machine, name, "echo 'it broke' >&2; exit 3", machine.dir);
    await (await machine.app()).runNow({ id: name, mode: "schedule" });
  }
  await machine.text(["tick"]);
}

async function answer(machine, args, env?) {
  const { code, stdout } = await machine.run(["--json", ...args], { env });
  return { code, ...JSON.parse(stdout) };
}

Deno.test("exit statuses tell a monitor ok from degraded from critical", async () => {
  await using machine = new Machine();
  const codes = async (...flags) => [
    (await machine.run(["health", ...flags])).code,
    (await machine.run(["health", "scan", ...flags])).code,
  ];
  await add(machine, "fine", "true");
  assert.deepEqual(await codes(), [1, 2]);
  assert.deepEqual(await codes("--no-daemon"), [0, 0]);
  await failing(machine, "broken");
  assert.deepEqual(await codes("--no-daemon"), [1, 1]);
  assert.equal((await answer(machine, ["expectations", "fine"])).code, 0);
  assert.equal((await answer(machine, ["expectations", "broken"])).failure.evidence.stderr, "it broke");
  assert.equal((await answer(machine, ["health"])).expectations.length, 2);
  const hidden = await answer(machine, ["health", "scan", "--max-findings", "0", "--report-dir", "reports"]);
  assert.deepEqual([hidden.code, hidden.findings, hidden.counts.findings], [2, [], 2]);
  assert.match(Deno.readTextFileSync(hidden.reports.markdown), /high: Loop broken is failing/);
  try {
    const healed = await answer(machine, ["health", "scan", "--start-daemon", "--no-latest-run", "--doctor"]);
    assert.deepEqual([healed.code, healed.selfHeals.length, healed.doctor.ok], [0, 1, true]);
  } finally {
    await machine.run(["daemon", "stop", "--force"]);
  }
});

Deno.test("filing gives every finding its turn, and each one task", async () => {
  await using machine = new Machine();
  using todos = new Todos();
  await failing(machine, "a", "b", "c");
  const args = ["health", "route-tasks", "--no-daemon", "--max-actions", "2"];
  const file = (...flags) => answer(machine, [...args, ...flags], { PATH: todos.path });
  const cursors = `${machine.dataDir}/route-cursors.json`;

  const absent = await answer(machine, args);
  assert.deepEqual([absent.code, absent.error.code], [69, "TODOS_UNAVAILABLE"]);
  assert.deepEqual((await file("--dry-run")).actions.map(({ action }) => action), ["would-upsert", "would-upsert"]);
  assert.deepEqual(todos.state.calls, []);
  todos.set({ failing: ["task"] });
  const failed = await file();
  assert.equal(failed.code, 1);
  assert.match(failed.actions[0].error, /database is locked/);
  assert.ok(!existsSync(cursors), "nothing was filed, so nothing loses its turn");

  todos.set({ failing: [] });
  const turns = [await file(), await file("--auto-route")].map(({ actions }) =>
    actions.map(({ title }) => title[5]).join("")
  );
  assert.deepEqual(turns, ["ab", "ca"]);
  const { tasks, lists } = todos.state;
  assert.deepEqual(tasks.map(({ tags }) => tags.includes("auto:route")), [true, false, true]);
  assert.deepEqual(lists.map(({ slug }) => slug), ["loop-error-self-heal"]);
  const scan = await answer(machine, ["health", "scan", "--upsert-todos"]);
  assert.deepEqual([scan.code, scan.todos.ok], [2, false], "the verdict outlives a missing todos");
});

Deno.test("hygiene reports names, duplicates and scripts, and changes nothing", async () => {
  await using machine = new Machine();
  const shop = `${machine.dir}/shop`;
  Deno.mkdirSync(shop);
  await add(machine, "repo-shop-lint", "true", shop);
  const twin = await add(machine, "codex:account2:Shop lint lint daily", "true", shop);
  await add(machine, "machine-backup", '"$HOME"/.hasna/loops/scripts/backup.sh');
  const names = await answer(machine, ["hygiene", "names"]);
  assert.deepEqual([names.code, names.conflicts.length], [1, 1]);
  assert.deepEqual(names.changes.map(({ newName }) => newName), [`repo-shop-lint-${twin.id.slice(-8)}`]);
  const { groups } = await answer(machine, ["hygiene", "duplicates"]);
  assert.deepEqual(groups.map(({ loops }) => loops.length), [2]);
  assert.deepEqual((await answer(machine, ["hygiene", "scripts"])).loops.map(({ name }) => name), ["machine-backup"]);
  assert.equal((await answer(machine, ["hygiene", "scripts", "--scripts-dir", "/opt"])).code, 0);
  assert.equal((await machine.json(["show", twin.id])).name, twin.name);
  await machine.text(["rename", twin.id, names.changes[0].newName]);
  assert.equal((await answer(machine, ["hygiene", "names"])).code, 0);
  assert.equal((await answer(machine, ["hygiene", "duplicates"])).groups.length, 1);
});
