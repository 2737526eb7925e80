/** How each kind of failure shows itself at the boundaries. */
const KINDS = {
  internal: { exitStatus: 1, httpStatus: 500 },
  malformed: { exitStatus: 64, httpStatus: 400 },
  tooLarge: { exitStatus: 64, httpStatus: 413 },
  wrongMedia: { exitStatus: 64, httpStatus: 415 },
  throttled: { exitStatus: 69, httpStatus: 429 },
  notFound: { exitStatus: 3, httpStatus: 404 },
  conflict: { exitStatus: 4, httpStatus: 409 },
  invalid: { exitStatus: 64, httpStatus: 422 },
  unavailable: { exitStatus: 69, httpStatus: 503 },
  unauthenticated: { exitStatus: 77, httpStatus: 401 },
  forbidden: { exitStatus: 77, httpStatus: 403 },
  configuration: { exitStatus: 78, httpStatus: 500 },
} as const;

const CODES = {
  ERROR: "internal",
  STORE_BUSY: "internal",
  STORE_UNUSABLE: "internal",
  STORE_NOT_FOUND: "notFound",
  STORE_IN_USE: "conflict",
  BACKUP_EXISTS: "conflict",
  IMPORT_CONFLICT: "conflict",
  LOOP_NOT_FOUND: "notFound",
  RUN_NOT_FOUND: "notFound",
  RUN_RECEIPT_NOT_FOUND: "notFound",
  WORKFLOW_NOT_FOUND: "notFound",
  WORKFLOW_RUN_NOT_FOUND: "notFound",
  WORKFLOW_STEP_NOT_FOUND: "notFound",
  GOAL_NOT_FOUND: "notFound",
  TEMPLATE_NOT_FOUND: "notFound",
  ROUTE_NOT_FOUND: "notFound",
  WORK_ITEM_NOT_FOUND: "notFound",
  INVOCATION_NOT_FOUND: "notFound",
  WORK_ITEM_BUSY: "conflict",
  WORKFLOW_ARCHIVED: "conflict",
  WORKFLOW_RUN_DEFINITION_CONFLICT: "conflict",
  WORKFLOW_RUN_HAS_LIVE_STEPS: "conflict",
  WORKFLOW_RUN_NOT_RUNNING: "conflict",
  WORKFLOW_RUN_NOT_RECOVERABLE: "conflict",
  AMBIGUOUS_NAME: "conflict",
  NAME_TAKEN: "conflict",
  LOOP_ARCHIVED: "conflict",
  LOOP_BUSY: "conflict",
  LOOP_FINISHED: "conflict",
  LOOP_ADVANCEMENT_CONFLICT: "conflict",
  RUN_NOT_RUNNING: "conflict",
  NO_RUNNER_AVAILABLE: "conflict",
  DAEMON_RUNNING: "conflict",
  USAGE_ERROR: "invalid",
  VALIDATION_ERROR: "invalid",
  PREFLIGHT_FAILED: "invalid",
  CONFIGURATION_ERROR: "configuration",
  MIGRATION_MISMATCH: "configuration",
  TENANT_NOT_FOUND: "notFound",
  KEY_NOT_FOUND: "notFound",
  TENANT_EXISTS: "conflict",
  ADMIN_REFUSED: "conflict",
  TRANSFER_REFUSED: "conflict",
  STORE_TRANSFERRED: "configuration",
  INVALID_JSON: "malformed",
  BODY_TOO_LARGE: "tooLarge",
  UNSUPPORTED_MEDIA_TYPE: "wrongMedia",
  RATE_LIMITED: "throttled",
  MISSING_TOKEN: "unauthenticated",
  MALFORMED: "unauthenticated",
  UNSUPPORTED_VERSION: "unauthenticated",
  APP_MISMATCH: "unauthenticated",
  BAD_SIGNATURE: "unauthenticated",
  NOT_YET_VALID: "unauthenticated",
  EXPIRED: "unauthenticated",
  UNBOUND_KEY: "unauthenticated",
  KEY_RECORD_MISMATCH: "unauthenticated",
  REVOKED: "unauthenticated",
  DISABLED: "unauthenticated",
  REMOTE_UNAUTHENTICATED: "unauthenticated",
  TENANT_SUSPENDED: "forbidden",
  PRINCIPAL_SUSPENDED: "forbidden",
  MEMBERSHIP_SUSPENDED: "forbidden",
  WRONG_TOKEN_KIND: "forbidden",
  INSUFFICIENT_SCOPE: "forbidden",
  INSUFFICIENT_ROLE: "forbidden",
  ROUTE_POLICY_MISSING: "forbidden",
  RUNNER_IDENTITY_MISMATCH: "forbidden",
  REMOTE_FORBIDDEN: "forbidden",
  MCP_REFUSED: "forbidden",
  TODOS_UNAVAILABLE: "unavailable",
  TODOS_FAILED: "unavailable",
  STORAGE_UNREACHABLE: "unavailable",
  AUTH_UNAVAILABLE: "unavailable",
  AUDIT_UNAVAILABLE: "unavailable",
  REMOTE_UNREACHABLE: "unavailable",
  REMOTE_TIMEOUT: "unavailable",
  REMOTE_SERVER_ERROR: "unavailable",
  REMOTE_ENDPOINT_MISSING: "unavailable",
  REMOTE_BAD_RESPONSE: "unavailable",
  UNSAFE_DATABASE_ROLE: "configuration",
} as const satisfies Record<string, keyof typeof KINDS>;

/** The stable identifiers that callers branch on. */
export type ErrorCode = keyof typeof CODES;

/** Every error code. */
export const ERROR_CODES = Object.keys(CODES) as ErrorCode[];

/** The one error type that crosses a boundary. Its message is safe to show. */
export class LoopsError extends Error {
  override readonly name = "LoopsError";
  readonly code: ErrorCode;
  readonly exitStatus: number;
  readonly httpStatus: number;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
    this.exitStatus = KINDS[CODES[code]].exitStatus;
    this.httpStatus = KINDS[CODES[code]].httpStatus;
  }

  /** So that `instanceof` holds for an error from another bundle. */
  static override [Symbol.hasInstance](value: unknown): value is LoopsError {
    return isLoopsError(value);
  }
}

/** Matches by name, because each bundle has its own copy of the class. */
export function isLoopsError(error: unknown, code?: ErrorCode): error is LoopsError {
  return error instanceof Error && error.name === "LoopsError" &&
    (code === undefined || (error as LoopsError).code === code);
}

/** The message of anything that was thrown. */
export function messageOf(error: unknown): string {
  // The JSON parser quotes the text around a fault, which may be a secret.
  if (error instanceof SyntaxError) {
    return error.message.replace(/(\.\.\.)?".*"(\.\.\.)? (?=is not valid JSON$)/s, "it ");
  }
  return error instanceof Error ? error.message : String(error);
}

/** Gives anything that was thrown a code, keeping it as the cause. */
export function toLoopsError(error: unknown): LoopsError {
  return isLoopsError(error) ? error : new LoopsError("ERROR", messageOf(error), { cause: error });
}

/** An error for input that breaks a rule. */
export function invalid(message: string): LoopsError {
  return new LoopsError("VALIDATION_ERROR", message);
}

/** Quotes a user's value for a message, cut short so that huge input cannot flood it. */
export function quote(value: string): string {
  return JSON.stringify(value.length > 200 ? `${value.slice(0, 200)}…` : value);
}
