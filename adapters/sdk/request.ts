import { invalid, isLoopsError, messageOf } from "../../core/errors.ts";
import { hasBody, PATH_PARAMETER, PLACEHOLDER } from "../http/protocol.ts";
import { OPERATIONS } from "./operations.generated.ts";

/** The name of an operation that the server offers. */
export type OperationName = keyof typeof OPERATIONS;

const FIXED_SEGMENTS = new Set(Object.values(OPERATIONS).flatMap(({ path }) => path.split("/")));

/** Only a plain word is sure to reach the server unchanged, and to match no other route. */
function fitsInPath(value: unknown): boolean {
  return typeof value === "string" && /^\w[\w.-]*$/.test(value) && !FIXED_SEGMENTS.has(value);
}

function toJson(input: unknown): string {
  try {
    return JSON.stringify(input, (field, value) => {
      // JSON would make it null, which clears a field.
      if (typeof value === "number" && !Number.isFinite(value)) {
        throw invalid(`Invalid ${field}: expected a finite number`);
      }
      return value;
    });
  } catch (error) {
    throw isLoopsError(error) ? error : invalid(`Invalid input: ${messageOf(error)}`);
  }
}

function parameter(field: string, value: unknown): string {
  if (value === null || value === undefined) throw invalid(`Invalid ${field}: expected a value, received ${value}`);
  const text = typeof value === "string" ? value : toJson(value);
  if (!(field + text).isWellFormed()) throw invalid(`Invalid ${field}: must be well-formed text`);
  return `${encodeURIComponent(field)}=${encodeURIComponent(text)}`;
}

/** Spreads a capability's input over the path, the query and the body of its route. */
export function encodeRequest(name: OperationName, input: unknown): { method: string; target: string; body?: string } {
  if (typeof input !== "object" || input === null || Array.isArray(input)) {
    throw invalid("Invalid input: expected an object");
  }
  const { method, path } = OPERATIONS[name];
  const rest: Record<string, unknown> = { ...input };
  const query: string[] = [];
  const filled = path.replace(PATH_PARAMETER, (_, field: string) => {
    const value = rest[field];
    delete rest[field];
    if (fitsInPath(value)) return value as string;
    query.push(parameter(field, value));
    return PLACEHOLDER;
  });
  for (const [field, value] of hasBody(method) ? [] : Object.entries(rest)) {
    if (value !== undefined) query.push(...[value].flat().map((item) => parameter(field, item)));
  }
  const target = query.length > 0 ? `${filled}?${query.join("&")}` : filled;
  return { method, target, body: hasBody(method) ? toJson(rest) : undefined };
}
