import assert from "node:assert/strict";
import { MINUTE } from "../support/fake_clock.ts";

const FIXTURE = Deno.readTextFileSync(new URL("../fixtures/crontab.txt", import.meta.url));

const take = async (s, text, more = {}) => (await s.app.importCrontab({ text, apply: true, ...more })).jobs;
const total = async (s) => (await s.app.countLoops({ includeArchived: true })).count;
const stored = async (s, name) => (await s.store.loops.named(name))[0];
const boot = async (app, bootId, uptimeMs) =>
  (await app.reportBoot({ worker: { id: "w", name: "w" }, bootId, uptimeMs })).queued.length;

/** Crontabs through the application. */
export function crontabTests(test) {
  test("the flags of cronie and the BSDs are no part of the command", async (s) => {
    const jobs = await take(s, "0 3 * * * -n dump -s\n0 4 * * * -q -ns sync\n");
    assert.deepEqual(jobs.map(({ loop }) => [loop.target.command, loop.overlap]), [["dump -s", "allow"], [
      "sync",
      "skip",
    ]]);
  });

  test("a crontab becomes held loops, once, and a preview stores nothing", async (s) => {
    assert.equal((await take(s, FIXTURE, { apply: false })).length, 10);
    assert.equal(await total(s), 0);
    const jobs = await take(s, FIXTURE, { timezone: "Europe/Madrid" });
    assert.deepEqual(jobs.map(({ loop }) => loop.name), [
      ...["dump-db", "expire-dumps", "drain-queue", "sync-stock", "warm-cache"],
      ...["sitemap", "payroll-export", "notify", "tax-report", "ask-agent"],
    ]);
    assert.ok(jobs.every(({ loop }) => loop.held && loop.overlap === "allow" && loop.target.timeoutMs === null));
    assert.partialDeepStrictEqual(await stored(s, "dump-db"), {
      description: "Copia de seguridad nocturna — ¡no tocar sin avisar a Íñigo!",
      schedule: { expression: "30 2 * * *", timezone: "Europe/Madrid" },
      notify: ["mailto:marta@example.com"],
      target: { env: { SHELL: "/bin/bash", BACKUP_DIR: "/srv/backups/shop db" } },
    });
    const notify = await stored(s, "notify");
    assert.deepEqual([notify.notify, notify.schedule.timezone], [[], "America/New_York"]);
    assert.equal(notify.target.stdin, "Hi all,\n\nTimesheets are due. We are at 80% so far.\n");
    assert.equal((await stored(s, "warm-cache")).description, undefined);
    assert.equal((await stored(s, "ask-agent")).target.env.RETRIES, "3");

    await s.app.renameLoop({ id: "sitemap", name: "renamed" });
    await s.app.archiveLoop({ id: "notify" });
    const again = await take(s, `\n${FIXTURE.replace("= 3", "= 4").replaceAll("\n", "\r\n")}`, {
      timezone: "Europe/Madrid",
    });
    assert.ok(again.every(({ action }) => action === "exists"));
    assert.deepEqual(again.filter(({ reason }) => reason).map(({ loop }) => loop.name), ["ask-agent"]);
    assert.equal(await total(s), 10);
  });

  test("a line that stands twice runs twice, under free names", async (s) => {
    await s.create({ name: "sync" });
    const jobs = await take(s, "* * * * * sync\n* * * * * sync\n*/90 * * * * sync\n0 0 31 2 * sync", {
      activate: true,
    });
    assert.deepEqual(jobs.map(({ action, loop }) => loop?.name ?? action), ["sync-2", "sync-3", "sync-4", "skipped"]);
    assert.equal(jobs[2].loop.schedule.expression, "*/60 * * * *");
    assert.equal((await s.claimAt(MINUTE)).length, 3);
  });

  test("another user's lines are refused by name, and a bad line refuses the whole file", async (s) => {
    const jobs = await take(s, "17 * * * * root run-parts /etc/cron.hourly\n@daily www-data /srv/gc", { user: "root" });
    assert.equal(jobs[0].loop.target.command, "run-parts /etc/cron.hourly");
    assert.deepEqual(jobs[1], { line: 2, action: "refused", reason: 'It runs as "www-data", not as "root"' });
    const faults = { "0 24 * * * x": /hour/, "* * * * *": /five time fields/, "export A=1": /export/, 'A="b': /quote/ };
    for (const [line, cause] of Object.entries(faults)) {
      await assert.rejects(
        take(s, `@daily good\n${line}`),
        ({ message }) => /^Line 2/.test(message) && cause.test(message),
      );
    }
    assert.equal(await total(s), 1);
  });

  test("@reboot runs once for each boot after its activation", async (s) => {
    await take(s, "@reboot job");
    s.clock.set(10 * MINUTE);
    assert.equal(await boot(s.app, "first", MINUTE), 0, "held");
    await s.app.activateLoops({});
    s.clock.set(11 * MINUTE);
    assert.equal(await boot(s.app, "first", 2 * MINUTE), 0, "the machine started before it was activated");
    s.clock.set(20 * MINUTE);
    assert.equal(await boot(s.app, "second", MINUTE), 1);
    await s.runAt(20 * MINUTE);
    assert.equal(await boot(s.app, "second", MINUTE), 0, "the daemon restarted");
    assert.deepEqual(await s.claimAt(99 * MINUTE), []);
    assert.equal(await boot(s.app, "third", MINUTE), 1);
    await s.runAt(99 * MINUTE);
    await s.assertHistory(["20 succeeded", "99 succeeded"]);
    assert.equal((await s.loop()).status, "active");
  });

  test("a runner's boot queues the run for that runner alone", async (s) => {
    await take(s, "@reboot job", { activate: true });
    await take(s, "@reboot pinned", { activate: true, machine: { id: "b" } });
    s.clock.set(10 * MINUTE);
    const runner = (id) => s.over(s.store, { actor: { id, runner: { labels: [], claimScope: "fleet" } } });
    const claim = async (id) => {
      const worker = { id: "w", name: id, free: { command: 9, agent: 0 }, holding: [] };
      return (await runner(id).exchangeWork({ worker })).tasks.map((task) => task.loopName).sort();
    };
    await boot(runner("a"), "of a", MINUTE);
    assert.deepEqual([await claim("b"), await claim("a")], [[], ["job"]]);
    await boot(runner("b"), "of b", MINUTE);
    assert.deepEqual(await claim("b"), ["job", "pinned"]);
  });
}
