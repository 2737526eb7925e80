/**
 * Deno caches only the code that V8 compiles while loading, so every function that a command calls would be compiled
 * again on each start. V8 compiles a function while loading if it stands in parentheses. This puts them around the
 * functions that the quick commands are seen to call, which saves a fifth of their time.
 */

interface Range {
  startOffset: number;
  endOffset: number;
  count: number;
}

interface Coverage {
  url: string;
  functions: { functionName: string; ranges: [Range, ...Range[]] }[];
}

const QUICK_COMMANDS = [
  "create command first --every 1m --cmd true",
  "create command second --cron @daily --tz Europe/Berlin --cmd true",
  "run-now first --schedule --json",
  "list",
  "show first",
  "runs first",
];

/** Runs a bundle's command against a scratch store, with none of the user's settings. */
async function rehearse(bundle: string, scratch: string, line: string): Promise<void> {
  const { success, stderr } = await new Deno.Command(Deno.execPath(), {
    args: ["run", "-A", "-q", "--no-config", "--no-lock", `--coverage=${scratch}/coverage`, bundle, ...line.split(" ")],
    clearEnv: true,
    env: { LOOPS_DATA_DIR: `${scratch}/data`, DENO_DIR: `${scratch}/cache` },
  }).output();
  if (!success) throw new Error(`Cannot run "loops ${line}" from the bundle: ${new TextDecoder().decode(stderr)}`);
}

/** Where the functions that ran lie in the bundle, in order of their start. */
function calledRanges(bundle: string, directory: string): Range[] {
  const reports = [...Deno.readDirSync(directory)].filter(({ name }) => name.endsWith(".json"))
    .map(({ name }): Coverage => JSON.parse(Deno.readTextFileSync(`${directory}/${name}`)));
  // The first entry is the module itself, and V8 names its own initializers in angle brackets.
  const called = reports.filter(({ url }) => url.endsWith(bundle.slice(bundle.lastIndexOf("/"))))
    .flatMap(({ functions }) => functions.slice(1))
    .filter(({ functionName, ranges }) => ranges[0].count > 0 && !functionName.startsWith("<"));
  const distinct = new Map(called.map(({ ranges }) => [ranges[0].startOffset, ranges[0]]));
  return [...distinct.values()].sort((a, b) => a.startOffset - b.startOffset);
}

/**
 * Puts parentheses around the given functions of minified code. A declaration at the top level becomes a variable
 * ahead of all else, as hoisting would have it. Methods and inner declarations cannot take parentheses.
 */
export function parenthesize(code: string, ranges: readonly Omit<Range, "count">[]): string {
  const hoisted: string[] = [];
  let next = 0;
  function rewrite(from: number, to: number, isTopLevel: boolean): string {
    let result = "";
    while (next < ranges.length && ranges[next]!.startOffset < to) {
      const { startOffset, endOffset } = ranges[next++]!;
      result += code.slice(from, startOffset);
      from = endOffset;
      const text = rewrite(startOffset, endOffset, false);
      const name = /^(?:async )?function\b\*? ?([\w$]*)\(/.exec(text)?.[1];
      const isDeclaration = name && /^[;{}]?$/.test(code.charAt(startOffset - 1));
      const isExpression = !isDeclaration && (name !== undefined || /^(async ?)?(\(|[\w$]+=>)/.test(text));
      if (isDeclaration && isTopLevel) hoisted.push(`var ${name}=(${text});`);
      else result += isExpression ? `(${text})` : text;
    }
    return result + code.slice(from, to);
  }
  const body = rewrite(0, code.length, true);
  return hoisted.join("") + body;
}

/** Rewrites the CLI's bundle so that the code of its quick commands is cached, working in `scratch`. */
export async function compileQuickCommandsEagerly(bundle: string, scratch: string): Promise<void> {
  for (const line of QUICK_COMMANDS) await rehearse(bundle, scratch, line);
  const ranges = calledRanges(bundle, `${scratch}/coverage`);
  await Deno.writeTextFile(bundle, parenthesize(await Deno.readTextFile(bundle), ranges));
  await rehearse(bundle, scratch, "list");
}
