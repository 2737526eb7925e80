// Generated from openapi/loops.json by "deno task generate". Do not edit.
import type { Method } from "./types.ts";

/** Every capability as a method. */
export interface Methods {
  /** List the deliveries of alerts, newest first: those pending, and the latest that were delivered or failed */
  listAlerts: Method<"listAlerts">;
  /** Queue the failed deliveries again, apart from tests and pings of success */
  retryAlerts: Method<"retryAlerts">;
  /** Send a test alert, in one try, to a target, else to those of a loop, else to the default ones */
  testAlerts: Method<"testAlerts">;
  /** Wait until an alert is due for this worker to send; claims nothing */
  awaitAlerts: Method<"awaitAlerts">;
  /** Report on the alerts that a worker has tried to send, and claim those that are due. Safe to repeat */
  exchangeAlerts: Method<"exchangeAlerts">;
  /** Show whom loops without targets of their own alert, and how often they remind */
  getAlertDefaults: Method<"getAlertDefaults">;
  /** Set whom loops without targets of their own alert, or how often they remind; an absent field is kept */
  setAlertDefaults: Method<"setAlertDefaults">;
  /** Give the secret that signs the tenant's webhooks; "rotate" replaces it first */
  revealAlertSecret: Method<"revealAlertSecret">;
  /** Show the tenant's budgets, or one loop's, with what is spent and reserved, and the accounts on hold */
  getBudget: Method<"getBudget">;
  /** Set the budgets that all of the tenant's loops share; an absent field is kept */
  setBudget: Method<"setBudget">;
  /** Sum tokens and money by day (UTC), loop and provider */
  getUsage: Method<"getUsage">;
  /** Lift the hold on a provider account, or on all, before its usage limit is due to reset */
  releaseHolds: Method<"releaseHolds">;
  /** Read one page of everything that the store holds; pass "next" back as "cursor" until none comes */
  exportPage: Method<"exportPage">;
  /** Store all that an import has set aside, in one transaction; "rows" says how many inserts and updates */
  commitImport: Method<"commitImport">;
  /** Forget what an import or its preview has set aside */
  discardImport: Method<"discardImport">;
  /** Import a bundle's rows in one call: all of them, or none if any is refused */
  importRows: Method<"importRows">;
  /** Check one page of a bundle's rows and set them aside; the first page gets the "importId" for the rest */
  stageImport: Method<"stageImport">;
  /** Turn the jobs of a crontab into held loops that behave as under cron; only shows them without "apply" */
  importCrontab: Method<"importCrontab">;
  /** Make loops, workflows and routes match their definitions, all or nothing, and say what differed */
  applyDefinitions: Method<"applyDefinitions">;
  /** Give the definitions of the unarchived loops, workflows and routes, with prompts and variables */
  exportDefinitions: Method<"exportDefinitions">;
  /** Show a goal, by its id, or the latest of a run, loop or workflow */
  getGoal: Method<"getGoal">;
  /** List what a goal did, in order: its plans, tries and audits; name it by its id or by one of its runs */
  listGoalRuns: Method<"listGoalRuns">;
  /** List goals that have run, newest first */
  listGoals: Method<"listGoals">;
  /** List the pieces of a goal's plan */
  listPlanNodes: Method<"listPlanNodes">;
  /** Judge one loop, and classify its failure */
  getExpectation: Method<"getExpectation">;
  /** Judge every loop, and give the totals and one page of findings, worst first */
  getHealth: Method<"getHealth">;
  /** Judge one page of loops, in order of id; pass `next` as `after` until a page is empty */
  listExpectations: Method<"listExpectations">;
  /** Create a loop; "notes" say what its agents may do and how its budgets hold */
  createLoop: Method<"createLoop">;
  /** List loops by status and next run, or by id from "after" (start with 0) for paging that no change disturbs */
  listLoops: Method<"listLoops">;
  /** Set, add, remove or clear a loop's labels */
  labelLoop: Method<"labelLoop">;
  /** Rename a loop */
  renameLoop: Method<"renameLoop">;
  /** Change a loop, keeping its id and history; null clears a field and an absent one is kept */
  updateLoop: Method<"updateLoop">;
  /** Delete a loop with its runs and their output, stopping those that are running */
  deleteLoop: Method<"deleteLoop">;
  /** Show a loop, by id, name or unique id prefix */
  getLoop: Method<"getLoop">;
  /** Say in plain words why a loop did or did not run, and when it will */
  explainLoop: Method<"explainLoop">;
  /** Resume from now the loops that an import, restore or transfer left held: all, or those named or labelled */
  activateLoops: Method<"activateLoops">;
  /** Hide a loop and free its name, keeping its history */
  archiveLoop: Method<"archiveLoop">;
  /** Pause a loop */
  pauseLoop: Method<"pauseLoop">;
  /** Resume a loop from now, and close its breaker */
  resumeLoop: Method<"resumeLoop">;
  /** End a loop's schedule */
  stopLoop: Method<"stopLoop">;
  /** Bring an archived loop back as it was */
  unarchiveLoop: Method<"unarchiveLoop">;
  /** Count loops */
  countLoops: Method<"countLoops">;
  /** Read a run's output from "offset" on; "waitMs" waits that long for more. A jump in offsets is dropped output */
  readOutput: Method<"readOutput">;
  /** Show a page of loops, failing ones first, each with its newest runs, and what runs or awaits approval now */
  getOverview: Method<"getOverview">;
  /** Show the past runs and coming slots of a page of loops, in the order of the overview */
  getTimeline: Method<"getTimeline">;
  /** Show the receipt of a run */
  getReceipt: Method<"getReceipt">;
  /** List receipts, newest first */
  listReceipts: Method<"listReceipts">;
  /** Write or replace the receipt of a run */
  writeReceipt: Method<"writeReceipt">;
  /** Take a webhook's body and headers as they were received, if the route's secret signs the body */
  relayWebhook: Method<"relayWebhook">;
  /** Turn an event into one workflow run, by a named route or by settings given with it */
  routeEvent: Method<"routeEvent">;
  /** Send an event to a named route. Without a key, X-Hub-Signature-256 must sign the body with its secret */
  sendEvent: Method<"sendEvent">;
  /** Cancel a work item that is waiting, or write off one that failed. One that is admitted ends with its run */
  cancelWorkItem: Method<"cancelWorkItem">;
  /** Show one recorded event */
  getInvocation: Method<"getInvocation">;
  /** Show a work item with its invocation and its latest run, by id or unique id prefix */
  getWorkItem: Method<"getWorkItem">;
  /** List the events that were recorded, newest first */
  listInvocations: Method<"listInvocations">;
  /** List the work items that events became, newest first */
  listWorkItems: Method<"listWorkItems">;
  /** Give a work item that has ended another run, under the caps */
  requeueWorkItem: Method<"requeueWorkItem">;
  /** Delete a named route and cancel its waiting items; admitted ones go on */
  deleteRoute: Method<"deleteRoute">;
  /** Show a named route, by name or id */
  getRoute: Method<"getRoute">;
  /** List the named routes */
  listRoutes: Method<"listRoutes">;
  /** Create a named route, or replace its settings; its secret stays, and its waiting items follow */
  saveRoute: Method<"saveRoute">;
  /** Set the secret that signs a route's webhook deliveries, or with null remove it. It cannot be read back */
  setRouteSecret: Method<"setRouteSecret">;
  /** Forget the events whose work ended before an age, of at least 30 days, with their runs */
  pruneWorkItems: Method<"pruneWorkItems">;
  /** Say that a runner is online, or leaving; refuses an id, label or claim scope that its key does not grant */
  announceRunner: Method<"announceRunner">;
  /** List the runners that have connected, and whether each is online */
  listRunners: Method<"listRunners">;
  /** Cancel a run, or every unfinished run of a loop; a running one ends once its process tree is gone */
  cancelRuns: Method<"cancelRuns">;
  /** Delete finished runs that are both older than an age and outside the newest few of their loop */
  pruneHistory: Method<"pruneHistory">;
  /** Count runs */
  countRuns: Method<"countRuns">;
  /** Show a run, or a loop's latest; "waitMs" waits that long for it to end */
  getRun: Method<"getRun">;
  /** List the attempts at the steps, plans and checks directly inside a workflow's or goal's run, oldest first */
  listParts: Method<"listParts">;
  /** List runs, newest first; pass the last id as "before" for the next page */
  listRuns: Method<"listRuns">;
  /** Run a loop once outside its schedule: queue the run, or execute it and return it finished */
  runNow: Method<"runNow">;
  /** List the next slots of a schedule, taking runs to last no time */
  previewSchedule: Method<"previewSchedule">;
  /** Delete a custom template; the workflows made from it stay */
  deleteTemplate: Method<"deleteTemplate">;
  /** Show a template's variables, by its id or name */
  getTemplate: Method<"getTemplate">;
  /** Store a custom template */
  importTemplate: Method<"importTemplate">;
  /** List templates, the built-in ones first; with `check`, refuse if one has a fault */
  listTemplates: Method<"listTemplates">;
  /** Give the workflow that a template makes of some values, without storing it */
  renderTemplate: Method<"renderTemplate">;
  /** Check a template without storing it */
  validateTemplate: Method<"validateTemplate">;
  /** List the tenant's denied requests and changes, newest first; an embedded store has no keys and keeps none */
  listAudit: Method<"listAudit">;
  /** Wait until an exchange would have something for this worker; claims nothing */
  awaitWork: Method<"awaitWork">;
  /** Say when a worker's machine started, which queues its @reboot loops there, once for each boot */
  reportBoot: Method<"reportBoot">;
  /** A worker's one call: report progress and results, and claim tasks. Safe to repeat */
  exchangeWork: Method<"exchangeWork">;
  /** Declare one of the caller's workers dead and its processes gone: its runs are abandoned, and may be retried */
  abandonWorker: Method<"abandonWorker">;
  /** List the caller's unfinished runs with their processes, so that it can clean up after a dead worker */
  listClaims: Method<"listClaims">;
  /** Abandon the runs of workers that are gone: embedded, whose file lock is free; else, whose lease ran out */
  recoverLeases: Method<"recoverLeases">;
  /** Account for what is due now, once; embedded, also run it in this process and wait for it */
  tick: Method<"tick">;
  /** Approve or reject a step that waits for a person */
  decideApproval: Method<"decideApproval">;
  /** Carry on a run that did not get through, as a new run that keeps its finished steps and their outputs */
  recoverWorkflowRun: Method<"recoverWorkflowRun">;
  /** Run a workflow once; the same idempotency key again gives the same run */
  runWorkflow: Method<"runWorkflow">;
  /** Free a workflow's name and let nothing new use it; loops that already do go on */
  archiveWorkflow: Method<"archiveWorkflow">;
  /** Count workflows */
  countWorkflows: Method<"countWorkflows">;
  /** Store a workflow */
  createWorkflow: Method<"createWorkflow">;
  /** List workflows, newest first */
  listWorkflows: Method<"listWorkflows">;
  /** Show a workflow, by id, name or unique id prefix */
  getWorkflow: Method<"getWorkflow">;
  /** Check a workflow's definition without storing it */
  validateWorkflow: Method<"validateWorkflow">;
  /** Show a workflow's run; a workflow or a loop stands for its latest */
  getWorkflowRun: Method<"getWorkflowRun">;
  /** List the events of a workflow's run in order, from the sequence "after"; "waitMs" waits that long for one */
  listWorkflowEvents: Method<"listWorkflowEvents">;
  /** List runs of workflows, newest first */
  listWorkflowRuns: Method<"listWorkflowRuns">;
  /** List the steps of a workflow's run in declared order, each with its latest attempt */
  listWorkflowSteps: Method<"listWorkflowSteps">;
}
