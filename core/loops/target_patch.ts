import * as z from "zod/mini";
import { invalid } from "../errors.ts";
import { patched } from "../fields.ts";
import { validate } from "../validate.ts";
import { argument, type Target, targetSchema, variables } from "./target.ts";

/** Changes to a target: null clears a field or removes a variable, and an absent one is kept. */
export const targetPatchSchema = () => {
  const values = z.optional(z.nullable(variables(z.nullable(argument()))));
  // The other fields depend on the target's kind, so they are checked once they are merged.
  return z.looseObject({ env: values, input: values });
};

type Values = Record<string, string>;

function merged(base: Values | undefined, patch: Record<string, string | null> | null | undefined) {
  const values = patch && patched(base ?? {}, patch);
  return values && Object.keys(values).length === 0 ? null : values;
}

/** Applies a patch to a target, and refuses a result that is not one. */
export async function patchTarget(
  target: Target,
  patch: z.output<ReturnType<typeof targetPatchSchema>>,
): Promise<Target> {
  if (patch.type !== undefined && patch.type !== target.type) {
    throw invalid(`Cannot change what kind of thing a loop runs: this one runs a ${target.type}`);
  }
  const env = merged(target.env, patch.env);
  const input = merged(target.type === "workflow" ? target.input : undefined, patch.input);
  const next = patched<Record<string, unknown>>(target, { ...patch, env, input });
  // Here null is a value: no limit.
  const { timeoutMs = target.timeoutMs } = patch;
  return (await validate(z.object({ target: targetSchema() }), { target: { ...next, timeoutMs } })).target;
}
