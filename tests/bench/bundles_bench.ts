import { OldDatabase } from "../legacy/support.ts";
import { Cli, LOOPS_BIN } from "../support/cli.ts";
import { elapsedMs, type Figure } from "./measure.ts";

const RUNS = 20_000;

/** Runs a command, watching the most memory that it has held. */
async function measured(cli: Cli, args: string[]): Promise<{ ms: number; megabytes: number }> {
  const child = cli.spawn(args);
  let megabytes = 0;
  const watch = setInterval(async () => {
    const status = await Deno.readTextFile(`/proc/${child.pid}/status`).catch(() => "");
    megabytes = Math.max(megabytes, Number(/VmHWM:\s*(\d+)/.exec(status)?.[1] ?? 0) / 1024);
  }, 50);
  const ms = await elapsedMs(async () => {
    const { success, stderr } = await child.output().finally(() => clearInterval(watch));
    if (!success) throw new Error(`${LOOPS_BIN} ${args.join(" ")}: ${new TextDecoder().decode(stderr)}`);
  });
  return { ms, megabytes };
}

async function costsFor(count: number) {
  await using cli = new Cli();
  const old = new OldDatabase(`${cli.dir}/old`);
  const made = { id: "format('%032x', n)", scheduled_for: "strftime('%FT%TZ', n, 'unixepoch')" };
  const columns = old.sql.prepare("SELECT name FROM pragma_table_info('loop_runs')").all()
    .map(({ name }) => made[name as keyof typeof made] ?? name);
  old.sql.exec(`
    WITH RECURSIVE series (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM series WHERE n < ${count})
    INSERT INTO loop_runs SELECT ${columns} FROM series, (SELECT * FROM loop_runs WHERE loop_name = 'once')`);
  old.close();
  return {
    "import loops.db": await measured(cli, ["import", old.path, "--apply"]),
    "export": await measured(cli, ["export", "--file", "bundle.json"]),
    "import a bundle": await measured(cli, ["import", "bundle.json", "--apply", "--data-dir", "there"]),
  };
}

/** Exports and imports take time in proportion to the history, and no more memory for a longer one. */
export default async function (): Promise<Figure[]> {
  const [small, large] = [await costsFor(RUNS), await costsFor(10 * RUNS)];
  return (Object.keys(small) as (keyof typeof small)[]).flatMap((command) =>
    ([["ms", "time", 15], ["megabytes", "memory", 2]] as const).map(([unit, what, atMost]) => ({
      name: `${command}, ${what} for ten times the runs`,
      value: large[command][unit] / small[command][unit],
      unit: "x",
      atMost,
      detail: `${Math.round(small[command][unit])} ${unit} for ${RUNS} runs, ${Math.round(large[command][unit])} for ${
        10 * RUNS
      }`,
    }))
  );
}
