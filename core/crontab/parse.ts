import { invalid, quote } from "../errors.ts";

/** One job of a crontab. */
export interface Entry {
  /** From 1. */
  line: number;
  /** The five time fields, or a word such as `@daily`. */
  times: string;
  /** All that follows the times: the user, in a system crontab, and the command. */
  rest: string;
  /** The variables set above it. Entries share this object until one changes. */
  variables: Readonly<Record<string, string>>;
  /** The comment just above it. */
  comment?: string;
}

const VARIABLE = /^(?:([^\s="']+)|"([^"=]+)"|'([^'=]+)')[ \t]*=[ \t]*(.*)$/s;
/** A leading `-` only keeps a job out of cron's log. */
const JOB = /^-?(@\S+|[\d*]\S*(?:[ \t]+\S+){4})[ \t]+(\S.*)$/s;
/** A job or variable that was commented out, a column heading, or a rule of dashes. */
const NOT_PROSE = /^(?:@[a-z]+\s|(?:[\d*][\d*,/-]*\s+){3}|[A-Z_]+=|m(?:in)?\s+h(?:our)?\s+dom\b|[^\p{L}\p{N}]*$)/u;
const MAX_VARIABLES = 1000;
const MAX_JOBS = 10_000;

/** The error for a line that cron would refuse too. */
export function lineError(line: number, cause: string): Error {
  return invalid(`Line ${line}: ${cause}`);
}

function variableOf(match: RegExpExecArray, line: number): [string, string] {
  const name = match[1] ?? match[2] ?? match[3]!;
  if (!/^[A-Za-z_]\w*$/.test(name)) {
    throw lineError(line, `Cannot set ${quote(name)}: a variable's name is letters, digits and underscores`);
  }
  const value = match[4]!;
  if (!/^["']/.test(value)) return [name, value];
  if (value.length < 2 || value.at(-1) !== value[0]) {
    throw lineError(line, `Cannot set ${name}: a value that starts with a quote must end with it`);
  }
  return [name, value.slice(1, -1)];
}

/** Reads a crontab into its jobs. Nothing is expanded, and a `#` starts a comment only at the start of a line. */
export function parseCrontab(text: string): Entry[] {
  const entries: Entry[] = [];
  const current = new Map<string, string>();
  let variables: Entry["variables"] | undefined;
  let comments: string[] = [];
  text.split(/\r\n?|\n/).forEach((raw, index) => {
    const [line, content] = [index + 1, raw.trim()];
    if (content.startsWith("#")) {
      const comment = content.replace(/^#+\s*/, "");
      if (!NOT_PROSE.test(comment)) comments.push(comment);
      // What stood above a disabled job or a heading was about that.
      else if (/[\p{L}\p{N}]/u.test(comment)) comments = [];
      return;
    }
    const variable = VARIABLE.exec(content);
    if (variable) {
      variables = undefined;
      if (current.set(...variableOf(variable, line)).size > MAX_VARIABLES) {
        throw lineError(line, `More than ${MAX_VARIABLES} variables`);
      }
      return;
    }
    if (content !== "") {
      const [, times, rest] = JOB.exec(content) ?? [];
      if (!times || !rest) {
        const hint = /^export\s/.test(content) ? '; cron knows no "export"' : "";
        throw lineError(line, `Expected NAME=value, or five time fields and a command${hint}`);
      }
      if (entries.length === MAX_JOBS) throw lineError(line, `More than ${MAX_JOBS} jobs`);
      entries.push({
        line,
        times: times.split(/[ \t]+/).join(" "),
        rest,
        variables: variables ??= Object.fromEntries(current),
        comment: comments.join(" ") || undefined,
      });
    }
    comments = [];
  });
  return entries;
}

/** Splits a job at its first bare `%`: what follows is its input, where each further one ends a line. */
export function splitInput(text: string): { command: string; stdin?: string } {
  const end = text.matchAll(/\\.|%/gs).find(([token]) => token === "%")?.index ?? text.length;
  const command = text.slice(0, end).replace(/\\(.)/gs, (pair, next) => next === "%" || next === "\\" ? next : pair);
  const input = text.slice(end + 1).replace(/\\?%/g, (token) => token === "%" ? "\n" : "%");
  return input === "" ? { command } : { command, stdin: input.endsWith("\n") ? input : `${input}\n` };
}
