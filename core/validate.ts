import type * as z from "zod/mini";
import { invalid } from "./errors.ts";

const ISSUES_SHOWN = 5;

/** Parses `input`, or refuses it naming each field at fault. Values are left out, as they may be secret. */
export async function validate<Schema extends z.ZodMiniType>(
  schema: Schema,
  input: unknown,
): Promise<z.output<Schema>> {
  // Compiling a parser costs more than the one parse that a command makes.
  const parsed = schema.safeParse(input, { jitless: true });
  if (parsed.success) return parsed.data;
  const { default: english } = await import("zod/v4/locales/en.js");
  const { issues } = schema.safeParse(input, { error: english().localeError }).error!;
  const causes = issues.slice(0, ISSUES_SHOWN).map(({ path, message }) =>
    `${path.length > 0 ? path.join(".") : "input"}: ${message.replace(/^Invalid input: /, "")}`.slice(0, 300)
  );
  throw invalid(`Invalid ${causes.join("; ")}`);
}
