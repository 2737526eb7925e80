import type * as z from "zod/mini";
import { invalid } from "./errors.ts";

const ISSUES_SHOWN = 5;
const MAX_VALUES_SEARCHED = 100_000;

/** Whether a JSON value is made of more than `most` values. It looks at no more than those. */
export function hasMoreValues(input: unknown, most: number): boolean {
  const values = [input];
  for (const value of values) {
    if (typeof value !== "object" || value === null) continue;
    const inner = Array.isArray(value) ? value : Object.values(value);
    if (values.length + inner.length > most) return true;
    for (const item of inner) values.push(item);
  }
  return false;
}

/** How to parse `input` for its faults. Each costs far more than its text, so large input gives only the first. */
export function faultSearch(input: unknown): typeof TO_FIRST_FAULT {
  return { jitless: true, abortEarly: hasMoreValues(input, MAX_VALUES_SEARCHED) };
}

/** Compiling a parser costs more than the one parse that a command makes. */
const TO_FIRST_FAULT = { jitless: true, abortEarly: true };

/** Parses `input`, or refuses it naming each field at fault. Values are left out, as they may be secret. */
export async function validate<Schema extends z.ZodMiniType>(
  schema: Schema,
  input: unknown,
): Promise<z.output<Schema>> {
  const parsed = schema.safeParse(input, TO_FIRST_FAULT);
  if (parsed.success) return parsed.data;
  const { default: english } = await import("zod/v4/locales/en.js");
  const { issues } = schema.safeParse(input, { ...faultSearch(input), error: english().localeError }).error!;
  const causes = issues.slice(0, ISSUES_SHOWN).map(({ path, message }) =>
    `${path.length > 0 ? path.join(".") : "input"}: ${message.replace(/^Invalid input: /, "")}`.slice(0, 300)
  );
  throw invalid(`Invalid ${causes.join("; ")}`);
}
