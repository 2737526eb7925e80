import { parseDuration as parse } from "../../../core/schedules/duration.ts";
import { type Removed, removed } from "./removed.ts";

export * from "./errors.ts";
export * from "./mcp.ts";
export * from "./mode.ts";
export * from "./sdk.ts";
export * from "./storage.ts";
export type * from "./storage_contract.ts";
export * from "./storage_postgres.ts";
export * from "./storage_postgres_schema.ts";
export * from "./storage_sqlite.ts";

/** Milliseconds from text such as `1h30m`. */
export const parseDuration: (text: string) => number = parse;

/** @deprecated */
export const tick: Removed = removed("tick", "client.tick()");
/** @deprecated */
export const runLoopNow: Removed = removed("runLoopNow", "client.runNow()");
/** @deprecated */
export const executeLoop: Removed = removed("executeLoop", "client.runNow()");
/** @deprecated */
export const executeTarget: Removed = removed("executeTarget", "client.runNow()");
/** @deprecated */
export const runGoal: Removed = removed("runGoal", "client.runNow()");
/** @deprecated */
export const executeWorkflow: Removed = removed("executeWorkflow", "client.runWorkflow()");
/** @deprecated */
export const parseCron: Removed = removed("parseCron", "client.previewSchedule()");
/** @deprecated */
export const nextCronRun: Removed = removed("nextCronRun", "client.previewSchedule()");
/** @deprecated */
export const initialNextRun: Removed = removed("initialNextRun", "client.previewSchedule()");
/** @deprecated */
export const computeNextAfter: Removed = removed("computeNextAfter", "client.previewSchedule()");
/** @deprecated */
export const preflightTarget: Removed = removed("preflightTarget", '"loops create --preflight"');
/** @deprecated */
export const runDoctor: Removed = removed("runDoctor", '"loops doctor"');
/** @deprecated */
export const buildHealthReport: Removed = removed("buildHealthReport", '"loops health"');
/** @deprecated */
export const classifyRunFailure: Removed = removed("classifyRunFailure", '"loops health"');
/** @deprecated */
export const buildHealthScan: Removed = removed("buildHealthScan", '"loops health scan"');
/** @deprecated */
export const listLoopTemplates: Removed = removed("listLoopTemplates", '"loops templates list"');
/** @deprecated */
export const renderLoopTemplate: Removed = removed("renderLoopTemplate", '"loops templates render"');
