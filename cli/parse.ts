import { replacementFor } from "../adapters/legacy/commands.ts";
import { quote } from "../core/errors.ts";
import { closest, didYouMean } from "../core/suggest.ts";
import { type Command, type Flag, flagName, type Flags, type FlagValues, GLOBAL_FLAGS } from "./command.ts";
import { commandAt, COMMANDS, wordsAfter } from "./table.ts";
import { type Token, tokenize } from "./tokenize.ts";
import { usage } from "./values.ts";

type Values = Record<string, string | string[] | boolean>;

/** What a command line asks for. */
export type Request =
  | { kind: "version" }
  | { kind: "help"; words: string[] }
  | { kind: "run"; command: Command; input: Values & FlagValues<typeof GLOBAL_FLAGS> };

/** Whether JSON was asked for, even on a command line that cannot be parsed. */
export function wantsJson(args: string[]): boolean {
  return tokenize(args, GLOBAL_FLAGS).some((token) => token.kind === "option" && token.name === "json");
}

/** The positionals before the first flag that only a command could know. */
function leadingWords(args: string[]): { value: string; index: number }[] {
  const globals = Object.keys(GLOBAL_FLAGS).map(flagName);
  const words = [];
  for (const token of tokenize(args, GLOBAL_FLAGS)) {
    if (token.kind === "positional") words.push(token);
    else if (token.kind !== "option" || !globals.includes(`--${token.name}`)) break;
  }
  return words;
}

function unknownCommand(known: string[], typed: string[]): Error {
  const name = typed.slice(0, known.length + 1).join(" ");
  const replacement = replacementFor(typed);
  if (replacement) return usage(replacement);
  const word = typed[known.length]!;
  const near = closest(word, wordsAfter(known));
  const meant = near ? [...known, near].join(" ") : COMMANDS.find(({ path }) => path.endsWith(` ${word}`))?.path;
  const hint = meant ? `did you mean ${quote(meant)}?` : `see "${["loops", ...known, "--help"].join(" ")}"`;
  return usage(`Unknown command ${quote(name)}; ${hint}`);
}

function flagValue(name: string, flag: Flag, { value, inlineValue }: Token & { kind: "option" }): string | true {
  if (!flag.value) {
    if (value !== undefined) throw usage(`Cannot use ${name} with a value: it is a switch`);
    return true;
  }
  if (value === undefined) throw usage(`Cannot use ${name} without a value: write ${name} ${flag.value}`);
  if (!inlineValue && /^--?[a-z][\w-]*(=|$)/i.test(value)) {
    throw usage(`Cannot use ${name} without a value: a flag follows it; if that is the value, join them with "="`);
  }
  return value;
}

function readFlags(tokens: Token[], flags: Flags): Values {
  const keys = new Map(Object.keys(flags).map((key) => [flagName(key), key]));
  const values: Values = {};
  for (const token of tokens) {
    if (token.kind !== "option") continue;
    const name = `--${token.name}`;
    const key = keys.get(name);
    if (!key) throw usage(`Unknown flag ${quote(token.rawName)}${didYouMean(token.rawName, keys.keys())}`);
    const value = flagValue(name, flags[key]!, token);
    if (flags[key]!.repeatable) ((values[key] ??= []) as string[]).push(String(value));
    else if (key in values) throw usage(`Cannot use ${name} twice`);
    else values[key] = value;
  }
  return values;
}

function readPositionals(tokens: Token[], { path, positionals = [], trailing }: Command): Values {
  const end = tokens.find((token) => trailing && token.kind === "option-terminator")?.index ?? Infinity;
  const all = tokens.filter((token) => token.kind === "positional");
  const given = all.filter(({ index }) => index < end).map(({ value }) => value);
  const values: Values = all.length > given.length ? { args: all.slice(given.length).map(({ value }) => value) } : {};
  const refuse = (cause: string) => usage(`${cause}; usage: ${["loops", path, ...positionals].join(" ")}`);
  for (const positional of positionals) {
    const name = positional.replace(/\W/g, "");
    if (given.length > 0) values[name] = positional.endsWith("...") ? given.splice(0) : given.shift()!;
    else if (positional.startsWith("<")) throw refuse(`Missing ${positional}`);
  }
  if (given.length > 0) throw refuse(`Unexpected argument ${quote(given[0]!)} (quote a value that has spaces)`);
  return values;
}

/** Reads a command line against the command table, or throws USAGE_ERROR. */
export function parseCommandLine(args: string[]): Request {
  const leading = leadingWords(args);
  const asksHelp = leading[0]?.value === "help";
  const typed = leading.slice(Number(asksHelp)).map(({ value }) => value);
  const words: string[] = [];
  while (words.length < typed.length && wordsAfter(words).includes(typed[words.length]!)) {
    words.push(typed[words.length]!);
  }
  const command = commandAt(words);
  if (!command && typed.length > words.length) throw unknownCommand(words, typed);
  if (asksHelp) return { kind: "help", words };

  const flags = { ...command?.flags, ...GLOBAL_FLAGS };
  const used = leading.slice(0, words.length).map(({ index }) => index);
  const tokens = tokenize(args.filter((_, index) => !used.includes(index)), flags);
  const has = (name: string) => tokens.some((token) => token.kind === "option" && token.name === name);
  if (has("help")) return { kind: "help", words };
  if (has("version")) return { kind: "version" };
  if (!command && words.length > 0) {
    throw usage(`Missing a command after ${quote(words.join(" "))}: add one of ${wordsAfter(words).join(", ")}`);
  }
  const values = readFlags(tokens, flags);
  if (!command) return { kind: "help", words };
  return { kind: "run", command, input: { ...values, ...readPositionals(tokens, command) } };
}
