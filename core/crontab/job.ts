import type * as z from "zod/mini";
import { compact } from "../fields.ts";
import type { definitionSchema } from "../loops/create.ts";
import { parseCronFields } from "../schedules/cron-fields.ts";
import { nameOf } from "./names.ts";
import { type Entry, splitInput } from "./parse.ts";

/** Every imported loop has this label. */
export const CRONTAB_LABEL = "crontab";

/** The size of each time field, which is the longest step that means anything. */
const CYCLES = [60, 24, 31, 12, 7];

/** In cronie and the BSDs: `-n` mails only failures, `-q` logs nothing, and `-s` lets no two runs overlap. */
const FLAGS = /^(?:-[nqs]+[ \t]+)*/;

/** Cron takes a step longer than its field, such as 90 minutes, and fires at the field's start alone. */
function expressionOf(times: string): string {
  const shorten = (field: string, index: number) =>
    field.replace(/(\*|\b\w+)(-\w+)?\/(\d+)/g, (item, first, _last, step) => {
      if (Number(step) <= CYCLES[index]!) return item;
      return first === "*" ? `*/${CYCLES[index]}` : first;
    });
  return times.split(" ").map(shorten).join(" ");
}

/** People switch a job off by giving it a date such as 31 February. */
export function neverFires(times: string): boolean {
  if (times.startsWith("@")) return false;
  const { days, months, eitherDay } = parseCronFields(expressionOf(times));
  const longest = (month: number) => new Date(Date.UTC(2000, month, 0)).getUTCDate();
  return !eitherDay && months.every((month) => days[0]! > longest(month));
}

/** An empty `MAILTO` means nobody. Without one, the tenant's default holds. */
function notifyOf(mailto: string | undefined): string[] | undefined {
  return mailto?.split(/[\s,]+/).filter(Boolean).map((address) => `mailto:${address}`);
}

/** The loop that does what cron does with an entry whose command is `text`. */
export function loopOfEntry(
  { times, variables, comment }: Entry,
  text: string,
  timezone: string,
): z.input<ReturnType<typeof definitionSchema>> {
  const [flags] = FLAGS.exec(text)!;
  const { command, stdin } = splitInput(text.slice(flags.length));
  // Cron lets no crontab change who the job is said to run as.
  const { LOGNAME: _ignored, ...env } = variables;
  return compact({
    name: nameOf(command),
    description: comment?.slice(0, 10_000).toWellFormed(),
    labels: [CRONTAB_LABEL],
    schedule: { type: "cron", expression: expressionOf(times), timezone: variables.CRON_TZ || timezone },
    target: compact({
      type: "command",
      command,
      shell: true,
      likeCron: true,
      stdin,
      env: Object.keys(env).length > 0 ? env : undefined,
      timeoutMs: null,
    }),
    notify: notifyOf(variables.MAILTO),
    overlap: flags.includes("s") ? "skip" : "allow",
    catchUp: "none",
  });
}
