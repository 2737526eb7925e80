import { withoutInterval, withoutPolling } from "./polling.ts";

/** How an old spelling becomes a command line of `loops`. */
interface Forward {
  /** The words that go before its arguments. */
  to: string;
  /** What replaces a first word, where that is not `to` and the word. The empty word is its 0.4 default. */
  words?: Record<string, string>;
  /** Flags that it implies. */
  adds?: string[];
  /** Flags that have another name now. */
  renames?: Record<string, string>;
  /** Deals with flags that have ended, in the whole new command line. */
  rewrite?(args: string[]): { args: string[]; note?: string };
}

/** The other five executables of Loops 0.4. They are links to `loops`. */
export const LEGACY_BINS: Readonly<Record<string, Forward>> = {
  "loops-daemon": {
    to: "daemon",
    adds: ["--json"],
    renames: { "--concurrency": "--agent-concurrency" },
    rewrite: withoutInterval,
  },
  "loops-api": { to: "api", adds: ["--json"] },
  "loops-serve": { to: "admin", words: { "": "server", serve: "server", version: "--version" }, adds: ["--json"] },
  "loops-runner": { to: "runner", words: { "": "runner status" }, adds: ["--json"], rewrite: withoutPolling },
  "loops-mcp": { to: "mcp", words: { "": "mcp --http", "--stdio": "mcp" } },
};

/** `self_hosted` and `cloud` fit a client only when it is a complete remote one, which is what `--remote` demands. */
const MODE_COMMANDS: Readonly<Record<string, Forward>> = {
  "mode": { to: "status" },
  "self-hosted status": { to: "status", adds: ["--remote"] },
  "cloud status": { to: "status", adds: ["--remote"] },
};

/** A command line of `loops`, and what to tell someone who spelt it the old way. */
export interface Forwarded {
  args: string[];
  deprecation?: string;
}

/** Splits off the global flags that stand before the first word. */
function splitGlobals(args: string[]): [globals: string[], rest: string[]] {
  let at = 0;
  while (/^(-j|--json|--embedded|--remote|--data-dir(=.*)?)$/s.test(args[at] ?? "")) {
    at += args[at] === "--data-dir" ? 2 : 1;
  }
  return [args.slice(0, at), args.slice(at)];
}

function forward(
  old: string,
  { adds = [], renames = {}, rewrite }: Forward,
  command: string,
  given: string[],
): Forwarded {
  const renamed = given.map((arg) => arg.replace(/^--[\w-]+/, (flag) => renames[flag] ?? flag));
  const implied = adds.filter((flag) => !given.includes(flag) && !(flag === "--json" && given.includes("-j")));
  const line = [...command.split(" "), ...implied, ...renamed];
  const { args, note } = rewrite?.(line) ?? { args: line };
  const deprecation = `"${old}" is deprecated; use "${["loops", command, ...adds].join(" ")}"`;
  return { args, deprecation: note ? `${deprecation}; ${note}` : deprecation };
}

function forwardBin(name: string, bin: Forward, args: string[]): Forwarded {
  const [globals, rest] = splitGlobals(args);
  const words = new Map(Object.entries(bin.words ?? {}));
  const word = rest[0]?.startsWith("-") ? rest.find((arg) => arg.startsWith("-") && words.has(arg)) : rest[0];
  const command = words.get(word ?? "") ?? [bin.to, word].join(" ").trimEnd();
  const others = word === undefined ? rest : rest.toSpliced(rest.indexOf(word), 1);
  return forward([name, word].join(" ").trimEnd(), bin, command, [...globals, ...others]);
}

/** What the executable called `name` does with these arguments. Any name but the legacy ones means `loops`. */
export function forwardLegacyCall(name: string, args: string[]): Forwarded {
  if (Object.hasOwn(LEGACY_BINS, name)) return forwardBin(name, LEGACY_BINS[name]!, args);
  const [globals, rest] = splitGlobals(args);
  for (const [path, command] of Object.entries(MODE_COMMANDS)) {
    const words = path.split(" ");
    if (words.some((word, at) => word !== rest[at])) continue;
    return forward(`loops ${path}`, command, command.to, [...globals, ...rest.slice(words.length)]);
  }
  return rest[0] === "daemon" ? withoutInterval(args) : { args };
}
