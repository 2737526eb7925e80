import { ERROR_CODES, LoopsError } from "../../core/errors.ts";
import { LEGACY_ERROR_SPELLINGS } from "../legacy/http.ts";
import { INTERNAL_ERROR, wireCode } from "./protocol.ts";

const FAILURES = {
  400: ["Malformed", "The body is not JSON, or is nested too deep"],
  401: ["Unauthenticated", "The key is missing or not valid"],
  403: ["Forbidden", "The caller may not do this, or there is no such route"],
  404: ["NotFound", "Something that the request names does not exist"],
  409: ["Conflict", "The present state does not allow this"],
  413: ["TooLarge", "The body is over the operation's limit"],
  415: ["WrongMediaType", "The body is not marked as JSON"],
  422: ["Invalid", "The input breaks a rule, which the message names"],
  429: ["Throttled", "The key has made too many requests"],
  500: ["Internal", "The server failed, and logged why under the request's id"],
  503: ["Unavailable", "The server cannot reach its database"],
} as const;

/** An HTTP status that comes with an error envelope. */
export type FailureStatus = keyof typeof FAILURES;

/** Codes that start with `REMOTE_` are a client's account of a server, and never travel. */
function codesWith(status: number): string[] {
  if (status === 500) return [INTERNAL_ERROR];
  const sent = ERROR_CODES.filter((code) => !code.startsWith("REMOTE_"));
  const codes = sent.filter((code) => new LoopsError(code, "").httpStatus === status).map(wireCode);
  return status === 422 ? [...codes, ...LEGACY_ERROR_SPELLINGS] : codes;
}

/** The shared response for each kind of failure, with every code that it can carry. */
export function failureResponses(): Record<string, object> {
  const retryAfter = { description: "Seconds until the next request is allowed", schema: { type: "integer" } };
  return Object.fromEntries(
    Object.entries(FAILURES).map(([status, [name, description]]) => {
      const schema = {
        type: "object",
        properties: {
          ok: { type: "boolean", const: false },
          error: { type: "string", enum: codesWith(Number(status)) },
          message: { type: "string" },
          requestId: { type: "string" },
        },
        required: ["ok", "error", "message", "requestId"],
      };
      const headers = status === "429" ? { "Retry-After": retryAfter } : undefined;
      return [name, { description, headers, content: { "application/json": { schema } } }];
    }),
  );
}

/** References to the shared responses for these statuses. */
export function failures(...statuses: FailureStatus[]): Record<string, object> {
  return Object.fromEntries(
    statuses.map((status) => [status, { $ref: `#/components/responses/${FAILURES[status][0]}` }]),
  );
}
