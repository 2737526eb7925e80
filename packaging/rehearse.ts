/** The commands that people wait for. The build runs them to learn which code they use. */
export const QUICK_COMMANDS: readonly string[][] = [
  "create command first --every 1m --cmd true",
  "create command second --cron @daily --tz Europe/Berlin --cmd true",
  "run-now first --schedule --json",
  "list",
  "show first",
  "why first",
  "runs first",
  "pause first",
].map((line) => line.split(" "));

/** What V8 reports of one module. */
export interface Coverage {
  url: string;
  functions: { functionName: string; ranges: [Range, ...Range[]] }[];
}

/** A stretch of a module, and how often it ran. */
export interface Range {
  startOffset: number;
  endOffset: number;
  count: number;
}

/** Runs `deno run` with each list of arguments, on a new store and with none of Loops' settings. Returns what ran. */
export async function rehearse(scratch: string, calls: string[][]): Promise<Coverage[]> {
  const directory = await Deno.makeTempDir({ dir: scratch });
  const inherited = Object.entries(Deno.env.toObject()).filter(([name]) => !name.includes("LOOPS_"));
  const env = { ...Object.fromEntries(inherited), LOOPS_DATA_DIR: `${directory}/data` };
  for (const call of calls) {
    const args = ["run", "-A", "-q", `--coverage=${directory}/coverage`, ...call];
    const { success, stderr } = await new Deno.Command(Deno.execPath(), { args, env, clearEnv: true }).output();
    if (!success) throw new Error(`Cannot run ${call.join(" ")}: ${new TextDecoder().decode(stderr)}`);
  }
  return [...Deno.readDirSync(`${directory}/coverage`)].filter(({ name }) => name.endsWith(".json"))
    .map(({ name }) => JSON.parse(Deno.readTextFileSync(`${directory}/coverage/${name}`)));
}
