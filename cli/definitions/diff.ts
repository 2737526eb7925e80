import type { Difference } from "../../core/definitions/plan.ts";
import type { Line, Span } from "../command.ts";
import { fileLoopOf, fileWorkflowOf } from "./file_form.ts";

/** One key that differs. A side on which it is unset is left out. */
export interface FieldChange {
  field: string;
  from?: unknown;
  to?: unknown;
}

const FILE_FORMS: Record<Difference["kind"], (definition: never) => object> = {
  loop: fileLoopOf,
  workflow: fileWorkflowOf,
  route: (route) => route,
};
const SIGNS: Record<Difference["action"], Span> = {
  create: { text: "+", style: "green" },
  restore: { text: "+", style: "green" },
  update: { text: "~", style: "yellow" },
  archive: { text: "-", style: "red" },
};

/** Values by dotted path. Steps go by their ids, and their order is a value of its own. */
function flatten(value: object, into = new Map<string, unknown>(), prefix = ""): Map<string, unknown> {
  for (const [key, item] of Object.entries(value)) {
    if (key === "steps" && prefix === "") {
      into.set(key, item.map(({ id }: { id: string }) => id));
      for (const { id, ...step } of item) flatten(step, into, `steps.${id}.`);
    } else if (typeof item === "object" && item !== null && !Array.isArray(item)) {
      flatten(item, into, `${prefix}${key}.`);
    } else into.set(prefix + key, item);
  }
  return into;
}

/** The paths at which two values differ. */
export function fieldChanges(before: object, after: object): FieldChange[] {
  const [from, to] = [flatten(before), flatten(after)];
  return [...new Set([...to.keys(), ...from.keys()])]
    .filter((field) => field !== "name" && JSON.stringify(from.get(field)) !== JSON.stringify(to.get(field)))
    .map((field) => ({ field, from: from.get(field), to: to.get(field) }));
}

/** A difference in the keys of a file. */
export function changeOf({ before, after, ...rest }: Difference) {
  const form = (definition?: object) => definition ? FILE_FORMS[rest.kind](definition as never) : {};
  const fields = fieldChanges(form(before), form(after));
  // What no key of a file can say still changes.
  return { ...rest, fields: fields.length > 0 ? fields : fieldChanges(before ?? {}, after ?? {}) };
}

function show(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(show).join(", ")}]`;
  return typeof value === "string" && /^\S[^\n\t]*(?<!\s)$/.test(value) ? value : JSON.stringify(value);
}

/** A change for people. */
export function changeLines({ kind, name, action, fields, notes = [] }: ReturnType<typeof changeOf>): Line[] {
  const sign = SIGNS[action];
  const lines: Line[] = [[sign, ` ${kind} `, { text: name, style: "bold" }, ` (${action})`]];
  for (const { field, from, to } of fields) {
    if (from !== undefined) lines.push([{ text: `    - ${field}: ${show(from)}`, style: "red" }]);
    if (to !== undefined) lines.push([{ text: `    + ${field}: ${show(to)}`, style: "green" }]);
  }
  return [...lines, ...notes.map((note): Line => [{ text: `    ${note}`, style: "dim" }])];
}
