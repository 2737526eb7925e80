import { CronPattern } from "croner";
import { invalid, type LoopsError, quote } from "../errors.ts";

/** What an expression matches on a wall clock. Every list is ascending; months start at 1 and Sunday is 0. */
export interface CronFields {
  seconds: number[];
  minutes: number[];
  hours: number[];
  days: number[];
  months: number[];
  weekdays: number[];
  /** Neither day field starts with `*`, so a date needs to match only one of them. */
  eitherDay: boolean;
  /** Neither the hour nor the minute starts with `*`, so a clock change neither drops nor repeats a slot. */
  fixedTime: boolean;
  /** The six fields, seconds first, with numbers for names and both ends on every stepped range. */
  normalized: string[];
}

interface FieldRule {
  label: string;
  min: number;
  max: number;
  maxStep: number;
  names?: string[];
}

const MAX_EXPRESSION_LENGTH = 1000;

const WEEKDAY: FieldRule = {
  label: "day of week",
  min: 0,
  max: 7,
  maxStep: 7,
  names: "sunday monday tuesday wednesday thursday friday saturday".split(" "),
};

const RULES: FieldRule[] = [
  { label: "second", min: 0, max: 59, maxStep: 60 },
  { label: "minute", min: 0, max: 59, maxStep: 60 },
  { label: "hour", min: 0, max: 23, maxStep: 24 },
  { label: "day of month", min: 1, max: 31, maxStep: 31 },
  {
    label: "month",
    min: 1,
    max: 12,
    maxStep: 12,
    names: "january february march april may june july august september october november december".split(" "),
  },
  WEEKDAY,
];

const SHORTHANDS = new Map([
  ["@hourly", "0 * * * *"],
  ["@daily", "0 0 * * *"],
  ["@midnight", "0 0 * * *"],
  ["@weekly", "0 0 * * 0"],
  ["@monthly", "0 0 1 * *"],
  ["@yearly", "0 0 1 1 *"],
  ["@annually", "0 0 1 1 *"],
]);

/** The error for an expression that breaks a rule. */
export function cronError(expression: string, cause: string): LoopsError {
  return invalid(`Cannot parse schedule ${quote(expression)}: ${cause}`);
}

/** Reads a Vixie cron expression with an optional leading seconds field. */
export function parseCronFields(expression: string): CronFields {
  const texts = splitFields(expression);
  // croner accepts Quartz syntax and counts days from 0 in its errors, so it gets only checked, numeric fields.
  const normalized = RULES.map((rule, index) =>
    texts[index]!.split(",").map((item) => normalizeItem(expression, rule, item)).join(",")
  );
  const pattern = new CronPattern(normalized.join(" "));
  const [, starMinute, starHour, starDay, , starWeekday] = texts.map((text) => text.startsWith("*"));
  return {
    seconds: valuesOf(pattern.second, 0),
    minutes: valuesOf(pattern.minute, 0),
    hours: valuesOf(pattern.hour, 0),
    days: valuesOf(pattern.day, 1),
    months: valuesOf(pattern.month, 1),
    weekdays: valuesOf(pattern.dayOfWeek.slice(0, 7), 0),
    eitherDay: !starDay && !starWeekday,
    fixedTime: !starMinute && !starHour,
    normalized,
  };
}

function valuesOf(flags: number[], first: number): number[] {
  return flags.map((_, index) => index + first).filter((value) => flags[value - first]);
}

function splitFields(expression: string): string[] {
  if (expression.length > MAX_EXPRESSION_LENGTH) {
    throw cronError(expression, `an expression may have at most ${MAX_EXPRESSION_LENGTH} characters`);
  }
  const text = expression.trim().toLowerCase();
  if (text === "@reboot") throw cronError(expression, "@reboot names an event, and has no times");
  if (text.startsWith("@") && !SHORTHANDS.has(text)) {
    throw cronError(expression, `the shorthands are ${[...SHORTHANDS.keys()].join(", ")}`);
  }
  const fields: string[] = (SHORTHANDS.get(text) ?? text).match(/\S+/g) ?? [];
  if (fields.length === 5) return ["0", ...fields];
  if (fields.length === 6) return fields;
  throw cronError(
    expression,
    `expected 5 fields (minute, hour, day of month, month, day of week) or 6 with seconds first, got ${fields.length}`,
  );
}

function normalizeItem(expression: string, rule: FieldRule, item: string): string {
  const refuse = (cause: string) => cronError(expression, `${rule.label} ${cause}`);
  if (item === "") throw refuse("has an empty list item");
  if (/[?#]|^(\d*l|lw|\d+w|l-\d+)$/.test(item)) {
    throw refuse(`uses Quartz syntax (L, W, # or ?), which is not supported, got ${quote(item)}`);
  }
  const parts = /^(?:\*|([a-z\d]+)(?:-([a-z\d]+))?)(?:\/(\d+))?$/.exec(item);
  if (!parts) throw refuse(`must be *, a value or a range, with an optional /step, got ${quote(item)}`);
  const [, firstText, lastText, stepText] = parts;

  const step = Number(stepText ?? 1);
  if (step < 1 || step > rule.maxStep) throw refuse(`step must be 1-${rule.maxStep}, got ${quote(item)}`);
  const suffix = stepText === undefined ? "" : `/${step}`;
  if (firstText === undefined) return `*${suffix}`;

  const first = readValue(rule, firstText, refuse);
  if (lastText === undefined) return suffix ? `${first}-${rule.max}${suffix}` : `${first}`;
  const written = readValue(rule, lastText, refuse);
  // Sunday is both 0 and 7, and in "fri-sun" it can only be the latter.
  const last = rule === WEEKDAY && written === 0 && first > 0 ? 7 : written;
  if (last < first) throw refuse(`range must run from low to high, got ${quote(item)}`);
  return `${first}-${last}${suffix}`;
}

function readValue(rule: FieldRule, text: string, refuse: (cause: string) => LoopsError): number {
  const nameIndex = rule.names?.findIndex((name) => text.length >= 3 && name.startsWith(text)) ?? -1;
  if (nameIndex >= 0) return rule.min + nameIndex;
  if (/^\d+$/.test(text) && Number(text) >= rule.min && Number(text) <= rule.max) return Number(text);
  const names = rule.names ? ` or a name such as ${rule.names[1]!.slice(0, 3)}` : "";
  throw refuse(`must be ${rule.min}-${rule.max}${names}, got ${quote(text)}`);
}
