import type { ErrorCode } from "../../core/errors.ts";

/** Stands in a path for a value that travels in the query instead, because a URL or a proxy would alter it. */
export const PLACEHOLDER = "-";

/** The header under which a repeated write gets the first answer. */
export const IDEMPOTENCY_HEADER = "Idempotency-Key";

/** The header that names a request in logs and in the audit trail. */
export const REQUEST_ID_HEADER = "X-Request-Id";

/** Matches each `{name}` of a route's path. */
export const PATH_PARAMETER = /\{(\w+)\}/g;

/** What a failure with status 500 is called, whatever its cause. */
export const INTERNAL_ERROR = "internal_error";

/** An error code as the `error` field spells it. */
export function wireCode(code: ErrorCode): string {
  return code === "VALIDATION_ERROR" ? "validation_failed" : code.toLowerCase();
}

/** Whether a method carries its input as a JSON body, and not as a query. */
export function hasBody(method: string): boolean {
  return method !== "GET" && method !== "DELETE";
}

/** The key of a request: `x-api-key`, else a bearer token. */
export function tokenOf({ headers }: Request): string | undefined {
  return headers.get("x-api-key") || /^Bearer +(.+)$/i.exec(headers.get("authorization") ?? "")?.[1];
}
