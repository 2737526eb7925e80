import { invalid, quote } from "../errors.ts";
import { list, text } from "../fields.ts";

const MAX_LABELS = 32;

/** Labels as callers give them. */
export const labelsSchema = () => list(text(1000), 1000);

/** Labels as stored: trimmed, in lower case, each once. */
export function normalizeLabels(labels: readonly string[]): string[] {
  const normal = [...new Set(labels.map((label) => label.trim().toLowerCase()))];
  const bad = normal.find((label) => !/^[a-z0-9][a-z0-9._-]{0,63}$/.test(label));
  if (bad !== undefined) {
    throw invalid(
      `Cannot use the label ${quote(bad)}: a label is 1-64 letters, digits, ".", "_" or "-", ` +
        "and starts with a letter or digit",
    );
  }
  if (normal.length > MAX_LABELS) throw invalid(`Cannot use ${normal.length} labels: the limit is ${MAX_LABELS}`);
  return normal;
}
