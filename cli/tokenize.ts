import { flagName, type Flags } from "./command.ts";

/** One piece of a command line. `index` is its argument's place, and `rawName` a flag as it was typed. */
export type Token =
  & { index: number }
  & (
    | { kind: "positional"; value: string }
    | { kind: "option"; name: string; rawName: string; value?: string; inlineValue?: boolean }
    | { kind: "option-terminator" }
  );

/**
 * Splits arguments as `parseArgs` of `node:util` does when it is not strict. Loading that module would add
 * a fifth to the time of a quick command.
 */
export function tokenize(args: readonly string[], flags: Flags): Token[] {
  const known = Object.entries(flags).map(([key, flag]) => ({ ...flag, name: flagName(key).slice(2) }));
  const takesValue = (name: string) => known.some((flag) => flag.name === name && flag.value);
  const tokens: Token[] = [];
  let index = 0;
  let ended = false;

  function addOption(name: string, rawName: string, inline?: string): void {
    const token = { kind: "option", index, name, rawName } as const;
    const isBare = args[index + 1]?.startsWith("-") ?? true;
    inline ??= isBare ? known.find((flag) => flag.name === name)?.implied : undefined;
    if (inline !== undefined) tokens.push({ ...token, value: inline, inlineValue: true });
    else if (takesValue(name) && index + 1 < args.length) {
      tokens.push({ ...token, value: args[++index], inlineValue: false });
    } else tokens.push(token);
  }

  function addShortOptions(letters: string[]): void {
    while (letters.length > 0) {
      const letter = letters.shift()!;
      const name = known.find(({ short }) => short === letter)?.name ?? letter;
      addOption(name, `-${letter}`, (takesValue(name) && letters.splice(0).join("")) || undefined);
    }
  }

  for (; index < args.length; index++) {
    const arg = args[index]!;
    if (ended || arg === "-" || !arg.startsWith("-")) tokens.push({ kind: "positional", index, value: arg });
    else if (arg === "--") {
      tokens.push({ kind: "option-terminator", index });
      ended = true;
    } else if (arg.startsWith("--")) {
      const [rawName, ...value] = arg.split("=");
      addOption(rawName!.slice(2), rawName!, value.length > 0 ? value.join("=") : undefined);
    } else addShortOptions([...arg.slice(1)]);
  }
  return tokens;
}
