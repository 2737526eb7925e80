import type { Job } from "../work/job.ts";

/** `${{ input.KEY }}`, or `${{ steps.ID.outputs.KEY }}`. */
export interface Reference {
  stepId?: string;
  key: string;
}

const PLACEHOLDER = /\$\{\{([^{}]{0,500})\}\}/g;

/** Reads what stands between the braces, if it is a reference. */
export function parseReference(expression: string): Reference | undefined {
  const match = /^(?:input|steps\.(.+)\.outputs)\.([A-Za-z_][\w-]*)$/.exec(expression.trim());
  return match ? { stepId: match[1], key: match[2]! } : undefined;
}

/** What stands between each pair of braces in a text. */
export function placeholdersIn(text: string): string[] {
  return [...text.matchAll(PLACEHOLDER)].map((match) => match[1]!);
}

/** A target with each text that may hold references changed. `path` leads to the text within the target. */
export function mapTexts<T extends Job["target"]>(
  target: T,
  change: (text: string, path: (string | number)[]) => string,
): T {
  if (target.type !== "command" && target.type !== "agent") return target;
  const env = target.env &&
    Object.fromEntries(Object.entries(target.env).map(([name, value]) => [name, change(value, ["env", name])]));
  if (target.type === "agent") return { ...target, env, prompt: target.prompt && change(target.prompt, ["prompt"]) };
  return { ...target, env, args: target.args?.map((value, index) => change(value, ["args", index])) };
}

/** Every reference in a target. */
export function referencesOf(target: Job["target"]): Reference[] {
  const found: Reference[] = [];
  mapTexts(target, (text) => {
    for (const expression of placeholdersIn(text)) found.push(...[parseReference(expression) ?? []].flat());
    return text;
  });
  return found;
}

/** Puts values in place of references, in one pass, so that a value is never read as a reference itself. */
export function substitute<T extends Job["target"]>(target: T, valueOf: (reference: Reference) => string): T {
  return mapTexts(target, (text) =>
    text.replace(PLACEHOLDER, (whole, expression: string) => {
      const reference = parseReference(expression);
      return reference ? valueOf(reference) : whole;
    }));
}
