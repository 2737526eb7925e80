import type * as z from "zod/mini";
import type { Capability } from "./capability.ts";

const loopQueries = () => import("./loops/queries.ts");
const loopLifecycle = () => import("./loops/lifecycle.ts");
const loopEdits = () => import("./loops/edit.ts");
const runQueries = () => import("./runs/queries.ts");
const recovery = () => import("./work/recovery.ts");
const runners = () => import("./runners/capabilities.ts");
const workflows = () => import("./workflows/definitions.ts");
const workflowRuns = () => import("./workflows/runs.ts");
const workflowActions = () => import("./workflows/actions.ts");
const goals = () => import("./goals/capabilities.ts");
const budgets = () => import("./budgets/capabilities.ts");
const receipts = () => import("./receipts/capabilities.ts");

/** Each capability, with the module that exports it under that name. Modules load on first use. */
const MODULES = {
  createLoop: () => import("./loops/create.ts"),
  listLoops: loopQueries,
  countLoops: loopQueries,
  getLoop: loopQueries,
  updateLoop: loopEdits,
  renameLoop: loopEdits,
  labelLoop: loopEdits,
  pauseLoop: loopLifecycle,
  resumeLoop: loopLifecycle,
  stopLoop: loopLifecycle,
  archiveLoop: loopLifecycle,
  unarchiveLoop: loopLifecycle,
  deleteLoop: loopLifecycle,
  explainLoop: () => import("./loops/explain.ts"),
  previewSchedule: () => import("./schedules/capabilities.ts"),
  runNow: () => import("./runs/run_now.ts"),
  cancelRuns: () => import("./runs/cancel.ts"),
  listRuns: runQueries,
  countRuns: runQueries,
  getRun: runQueries,
  readOutput: () => import("./output/read.ts"),
  pruneHistory: () => import("./runs/prune.ts"),
  validateWorkflow: workflows,
  createWorkflow: workflows,
  listWorkflows: workflows,
  countWorkflows: workflows,
  getWorkflow: workflows,
  archiveWorkflow: workflows,
  runWorkflow: workflowActions,
  recoverWorkflowRun: workflowActions,
  decideApproval: workflowActions,
  listWorkflowRuns: workflowRuns,
  getWorkflowRun: workflowRuns,
  listWorkflowSteps: workflowRuns,
  listWorkflowEvents: workflowRuns,
  listGoals: goals,
  getGoal: goals,
  listPlanNodes: goals,
  listGoalRuns: goals,
  getBudget: budgets,
  setBudget: budgets,
  releaseHolds: budgets,
  getUsage: budgets,
  listParts: runQueries,
  writeReceipt: receipts,
  getReceipt: receipts,
  listReceipts: receipts,
  tick: () => import("./work/tick.ts"),
  exchangeWork: () => import("./work/exchange.ts"),
  awaitWork: () => import("./work/await.ts"),
  listClaims: recovery,
  abandonWorker: recovery,
  recoverLeases: recovery,
  announceRunner: runners,
  listRunners: runners,
  listAudit: () => import("./tenancy/audit.ts"),
};

/** The name of a capability. */
export type CapabilityName = keyof typeof MODULES;

type Definition<N extends CapabilityName> = Awaited<ReturnType<typeof MODULES[N]>> extends
  Record<N, infer C extends Capability> ? C : never;

/** What a caller passes to a capability. */
export type InputOf<N extends CapabilityName> = z.input<ReturnType<Definition<N>["input"]>>;

/** What a capability answers. */
export type OutputOf<N extends CapabilityName> = z.output<ReturnType<Definition<N>["output"]>>;

/** Every capability's name. */
export const CAPABILITY_NAMES = Object.keys(MODULES) as CapabilityName[];

/** Loads one capability's definition. */
export async function loadCapability(name: CapabilityName): Promise<Capability> {
  const module: Partial<Record<CapabilityName, Capability>> = await MODULES[name]();
  return module[name]!;
}
