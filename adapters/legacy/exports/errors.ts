import { type ErrorCode, isLoopsError, LoopsError } from "../../sdk/sdk.ts";

/** An error class of Loops 0.4. `instanceof` matches a `LoopsError` that has its code. */
export interface ErrorClass {
  new (message: string): LoopsError;
}

function errorClass(code?: ErrorCode): ErrorClass {
  return class extends LoopsError {
    constructor(message: string) {
      super(code ?? "ERROR", message);
    }
    static override [Symbol.hasInstance](value: unknown): value is LoopsError {
      return isLoopsError(value, code);
    }
  };
}

/** @deprecated Use `isLoopsError(error)`. */
export const CodedError: ErrorClass = errorClass();
/** @deprecated Use `isLoopsError(error, "LOOP_NOT_FOUND")`. */
export const LoopNotFoundError: ErrorClass = errorClass("LOOP_NOT_FOUND");
/** @deprecated Use `isLoopsError(error, "LOOP_ARCHIVED")`. */
export const LoopArchivedError: ErrorClass = errorClass("LOOP_ARCHIVED");
/** @deprecated Use `isLoopsError(error, "AMBIGUOUS_NAME")`. */
export const AmbiguousNameError: ErrorClass = errorClass("AMBIGUOUS_NAME");
/** @deprecated Use `isLoopsError(error, "VALIDATION_ERROR")`. */
export const ValidationError: ErrorClass = errorClass("VALIDATION_ERROR");
