/** The public SDK. Its declarations hold only the modules that it exports from, so every one they need is here. */
import type { Schemas } from "./types.ts";

export { type ErrorCode, isLoopsError, LoopsError } from "../../core/errors.ts";
export type { CANONICAL, FORMER } from "../../core/identities.ts";
export type { Authority } from "../../core/roles/plan.ts";
export type { RoleStatus } from "../../core/roles/status.ts";
export { type ClientOptions, LoopsClient } from "./client.ts";
export type { Methods } from "./methods.generated.ts";
export { openAutomationsRuntimeBinding, type RuntimeBinding } from "./runtime_binding.ts";
export type { operations } from "./schema.generated.ts";
export type { Input, MethodOptions, Output, RemoteOptions, Schemas } from "./types.ts";

/** A loop as answers show it. */
export type Loop = Schemas["Loop"];

/** A run as answers show it. */
export type Run = Schemas["Run"];
