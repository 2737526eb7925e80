import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { Cli, eventually } from "../support/cli.ts";

const HOURLY = ["--every", "1h"];
const untilRunning = (cli) => eventually("the job to start", () => existsSync(`${cli.dir}/started`));

Deno.test("run-now streams the job's output, which logs and runs then give back", async () => {
  await using cli = new Cli();
  await cli.create("a", String.raw`printf 'x\000\377\033[1m'; echo oops >&2; exit 3`, ...HOURLY);
  const expected = Uint8Array.from([120, 0, 255, 27, 91, 49, 109]);
  const ran = await cli.run(["run-now", "a"]);
  assert.deepEqual([ran.code, ran.bytes], [1, expected]);
  assert.match(ran.stderr, /^oops\nRun [0-9a-f]{16} failed/);
  const [run] = await cli.json(["runs", "a", "--status", "Failed"]);
  assert.partialDeepStrictEqual(run, { exitCode: 3, trigger: "manual" });
  for (const reference of ["a", run.id.slice(0, 16)]) {
    const { code, bytes, stderr } = await cli.run(["logs", reference]);
    assert.deepEqual([code, bytes, stderr], [0, expected, "oops\n"]);
  }
  assert.partialDeepStrictEqual(await cli.json(["logs", "a"]), { id: run.id, stderr: "oops\n" });
  const shown = await cli.text(["runs", "--show-output"]);
  assert.ok(shown.includes("\\u001b[1m\n    oops\n") && !shown.includes("\x1b"), shown);
});

Deno.test("without a shell, arguments reach the program untouched", async () => {
  await using cli = new Cli();
  await cli.create("a", "printf", ...HOURLY, "--no-shell", "--", "%s|", "$HOME; x", "--json", "");
  assert.equal((await cli.json(["run-now", "a", "--show-output"])).stdout, "$HOME; x|--json||");
  await cli.text(["edit", "a", "--", "echo", "*"]);
  assert.equal(await cli.text(["run-now", "a"]), "*\n");
});

Deno.test("logs says once how much of a long output was dropped", async () => {
  await using cli = new Cli();
  await cli.create("a", "head -c 12000000 /dev/zero", ...HOURLY);
  await cli.json(["run-now", "a"]);
  const { bytes, stderr } = await cli.run(["logs", "a"]);
  assert.equal(stderr, `[loops: ${12_000_000 - bytes.length} bytes omitted]\n`);
});

Deno.test("logs -f follows a run to its end", async () => {
  await using cli = new Cli();
  await cli.create("a", "echo one; touch started; until test -e go; do sleep 0.05; done; echo two", ...HOURLY);
  const running = cli.json(["run-now", "a"]);
  await untilRunning(cli);
  const follower = cli.spawn(["logs", "a", "-f"]);
  let seen = "";
  for await (const text of follower.stdout.pipeThrough(new TextDecoderStream())) {
    if ((seen += text) === "one\n") await Deno.writeTextFile(`${cli.dir}/go`, "");
  }
  await follower.stderr.cancel();
  assert.deepEqual([seen, (await follower.status).code, (await running).status], ["one\ntwo\n", 0, "succeeded"]);
});

Deno.test("cancel answers once the run has ended", async () => {
  await using cli = new Cli();
  await cli.create("a", "touch started; sleep 60", ...HOURLY);
  const running = cli.run(["run-now", "a"]);
  await untilRunning(cli);
  const [run] = await cli.json(["cancel", "a", "--reason", "enough"]);
  assert.deepEqual([run.status, run.error, (await running).code], ["cancelled", "Cancelled: enough", 1]);
  assert.equal((await cli.run(["cancel", "a"])).code, 4);
});

Deno.test("interrupting run-now cancels its run", async () => {
  await using cli = new Cli();
  await cli.create("a", "touch started; sleep 60", ...HOURLY);
  const child = cli.spawn(["run-now", "a", "--json"]);
  await untilRunning(cli);
  child.kill("SIGINT");
  const { code, stdout } = await child.output();
  assert.deepEqual([code, JSON.parse(new TextDecoder().decode(stdout)).status], [1, "cancelled"]);
});

Deno.test("tick runs what is due and exits 0 even if it fails; gc deletes only with --apply", async () => {
  await using cli = new Cli();
  await cli.create("a", "false", "--at", "now");
  await cli.create("b", "true", ...HOURLY);
  assert.equal((await cli.json(["run-now", "b", "--schedule"])).status, "queued");
  const { completed } = await cli.json(["tick"]);
  assert.deepEqual(completed.map((run) => `${run.loopName} ${run.status}`).sort(), ["a failed", "b succeeded"]);
  assert.match(await cli.text(["tick"]), /^0 runs started/);

  assert.partialDeepStrictEqual(await cli.json(["gc"]), { dryRun: true, history: { keepPerLoop: 20, loopRuns: 0 } });
  const everything = ["gc", "--max-age-days", "0", "--keep-per-loop", "0"];
  assert.match(await cli.text(everything), /^Would delete 2 runs/);
  assert.match(await cli.text([...everything, "--apply"]), /^Deleted 2 runs/);
  assert.deepEqual(await cli.json(["runs"]), []);
});

Deno.test("receipts are written from stdin or a file as editors save it, then read and listed", async () => {
  await using cli = new Cli();
  const given = { run_id: "r1", loop_id: "l1", status: "succeeded", task_ids: ["t1"], summary: "done" };
  const receipt = await cli.json(["receipts", "write"], { stdin: JSON.stringify(given) });
  assert.partialDeepStrictEqual(receipt, { machine: Deno.hostname(), repo: cli.dir, summary: { text: "done" } });
  assert.deepEqual(await cli.json(["receipts", "read", "r1"]), receipt);
  await Deno.writeTextFile(`${cli.dir}/r.json`, `\ufeff${JSON.stringify(given, null, 2).replaceAll("\n", "\r\n")}\r\n`);
  assert.equal((await cli.json(["receipts", "write", "--file", "r.json"])).digest_id, receipt.digest_id);
  assert.match(await cli.text(["receipts", "list", "--task-id", "t1"]), /\nr1 +succeeded .* done\n$/);
  assert.deepEqual(await cli.json(["receipts", "list", "--task-id", "t2"]), []);
  assert.equal((await cli.run(["receipts", "read", "r2"])).code, 3);
  for (const stdin of ["", "{", "[]", "{}"]) assert.equal((await cli.run(["receipts", "write"], { stdin })).code, 64);
});
