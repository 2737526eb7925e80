// A stream comes from another program's release, so no field is trusted to exist or to have its usual type.

const MAX_AMOUNT = 1e12;
const DETAIL_FIELDS = ["command", "file_path", "filePath", "path", "pattern", "url", "query", "description"];

/** The fields of an object, and none for any other value. */
export function fields(value: unknown): Record<string, unknown> {
  return typeof value === "object" && value !== null ? value as Record<string, unknown> : {};
}

/** The items of a list, and none for any other value. */
export function items(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

/** The text, or an empty one for any other value. */
export function words(value: unknown): string {
  return typeof value === "string" ? value : "";
}

/** A number that is not negative, if the value is one. */
export function amount(value: unknown): number | undefined {
  return typeof value === "number" && value >= 0 ? Math.min(value, MAX_AMOUNT) : undefined;
}

/** The sum of the token counts among the values. */
export function tokens(...values: unknown[]): number {
  return values.reduce<number>((sum, value) => sum + Math.round(amount(value) ?? 0), 0);
}

/** The part of a tool's input that says most about the call. */
export function detailOf(input: unknown): string {
  return DETAIL_FIELDS.map((name) => words(fields(input)[name])).find(Boolean) ?? "";
}
