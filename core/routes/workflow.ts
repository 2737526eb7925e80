import { sha256 } from "../canonical.ts";
import { invalid, quote } from "../errors.ts";
import { compact } from "../fields.ts";
import { variablesOf } from "../templates/agents.ts";
import { renderDefinition } from "../templates/render.ts";
import type { Template } from "../templates/template.ts";
import type { Step, WorkflowDefinition } from "../workflows/workflow.ts";
import { misuseOfEvent } from "./event_text.ts";
import type { Plan } from "./plan.ts";
import { limitMsOf, ROLES, type Settings } from "./settings.ts";
import { taskIdOf } from "./task.ts";

/** The settings that a template takes under the same name. */
const PASSED = [
  "provider",
  "model",
  "variant",
  "agent",
  "authProfile",
  "authProfilePool",
  "account",
  "accountPool",
  "accountTool",
  ...ROLES.flatMap((role) => [`${role}AuthProfile`, `${role}Account`] as const),
  "permissionMode",
  "sandbox",
  "safetyReason",
  "manualBreakGlass",
  "worktreeMode",
  "worktreeRoot",
  "worktreeBranchPrefix",
  "prHandoff",
] as const;

const STEP_TIMEOUT_MS = 60_000;
const STAYS_IN_ROOT = 'root=$(cd "$ROOT" && pwd -P) && case "$(pwd -P)/" in "${root%/}"/*) ;; ' +
  '*) echo "The directory leads outside the root of its route" >&2; exit 1 ;; esac';

/** What the route's author chose. A template that cannot apply one of these is refused. */
function chosenValues(settings: Settings): Record<string, unknown> {
  const { timeout, verifierIdleTimeout } = settings;
  return compact({
    ...settings.var,
    ...compact(Object.fromEntries(PASSED.map((name) => [name, settings[name] || undefined]))),
    ...compact({
      addDirs: settings.addDir,
      allowTools: settings.allowTool,
      allowCommands: settings.allowCommand,
      timeoutMs: timeout && limitMsOf(timeout),
      verifierIdleTimeoutMs: verifierIdleTimeout && limitMsOf(verifierIdleTimeout),
    }),
  });
}

/** What any template may ask for. These are all that an event can put into a workflow. */
function offeredValues({ request: { event, registryProject }, settings, fields, project, group }: Plan) {
  // A run would take text such as a pasted CI file for a reference to its own outputs.
  const inert = (text?: string | null) => text?.replaceAll("${{", "$ {{").replaceAll("\0", "").toWellFormed();
  return compact({
    projectPath: project.path,
    routeProjectPath: project.key,
    projectGroup: inert(group),
    eventId: inert(event.id),
    eventType: inert(event.type),
    eventSource: inert(event.source),
    eventSubject: inert(event.subject),
    eventMessage: inert(event.message),
    eventJson: inert(JSON.stringify(event)),
    ...settings.kind === "todos-task" && {
      taskId: taskIdOf(fields),
      taskTitle: inert(fields.text("title", "task_title")?.slice(0, 1000)),
      taskDescription: inert(fields.text("description")),
      todosProjectPath: registryProject ?? settings.todosProject,
    },
  }) as Record<string, unknown>;
}

/** The name of an event's workflow and of its loop, without their endings. */
export async function nameOf({ request: { event }, settings, fields }: Plan, idempotencyKey: string): Promise<string> {
  const parts = settings.kind === "todos-task"
    ? ["event:todos-task", taskIdOf(fields).slice(0, 8), (await sha256(idempotencyKey)).slice(0, 12)]
    : ["event:generic", event.source.slice(0, 50), event.type.slice(0, 50), event.id.slice(0, 8)];
  return parts.with(0, settings.namePrefix ?? parts[0]!).join(":").replace(/[^\p{L}\p{N}_.:/@#-]/gu, "-");
}

function commandStep(id: string, command: string, args: string[], env?: Record<string, string>): Step {
  const target = compact({ type: "command", command, args, env, timeoutMs: STEP_TIMEOUT_MS } as const);
  return { id, target, dependsOn: [], continueOnFailure: false };
}

/** The checks that only the worker can make. They come before any step of the template. */
function guardSteps({ project, settings }: Plan, { steps }: WorkflowDefinition): Step[] {
  const { providerActiveCap, providerAdmissionCheck } = settings;
  const guards = project.unverifiedRoot
    ? [commandStep("route-directory", "sh", ["-c", STAYS_IN_ROOT], { ROOT: project.unverifiedRoot })]
    : [];
  const profiles = new Set(
    steps.flatMap(({ target }) =>
      target.type === "agent" && target.provider === "codewith" ? [target.authProfile] : []
    ),
  );
  if (profiles.size === 0 || !(providerActiveCap || providerAdmissionCheck)) return guards;
  const flags = [
    ...providerActiveCap ? [`--cap=${providerActiveCap}`] : [],
    ...[...profiles].flatMap((profile) => profile ? `--auth-profile=${profile}` : []),
  ];
  return [...guards, commandStep("route-provider", "loops", ["routes", "provider-check", ...flags])];
}

/** Tells the task that its lifecycle went through. The work is done by then, so a failure here fails nothing. */
function closingSteps({ id }: Template, values: Record<string, unknown>, { steps }: WorkflowDefinition): Step[] {
  const { taskId, todosProjectPath, projectPath } = values;
  if (id !== "task-lifecycle" || !taskId) return [];
  const args = ["routes", "pointers", `--task=${taskId}`, `--todos-project=${todosProjectPath ?? projectPath}`];
  return [{ ...commandStep("route-pointers", "loops", args), dependsOn: [steps.at(-1)!.id], continueOnFailure: true }];
}

/** The workflow for an event. `choice` holds the profiles that admission took from the pools. */
export async function workflowOf(
  plan: Plan,
  template: Template,
  name: string,
  choice: Partial<Settings> = {},
): Promise<WorkflowDefinition> {
  const chosen = chosenValues({ ...plan.settings, ...choice });
  const offered = offeredValues(plan);
  const variables = variablesOf(template);
  const refusal = (cause: string) => invalid(`Cannot route with template ${quote(template.id)}: ${cause}`);
  const stray = Object.keys(chosen).find((key) => !variables.some(({ name }) => name === key));
  if (stray) throw refusal(`it has no variable ${quote(stray)}`);
  const misuse = misuseOfEvent(template);
  if (misuse) throw refusal(misuse);
  const definition = await renderDefinition(template, { ...chosen, ...offered }, {
    name: `${name}:workflow`,
    ignoreUndeclared: true,
    breakGlass: plan.settings.manualBreakGlass,
  });
  const [guards, closing] = [guardSteps(plan, definition), closingSteps(template, offered, definition)];
  const taken = guards.find((guard) => definition.steps.some(({ id }) => id === guard.id));
  if (taken) throw refusal(`the route needs the step id ${quote(taken.id)}`);
  // A handler would run after a failed guard too, and in the very directory that it refused.
  const handler = plan.project.unverifiedRoot && definition.steps.find(({ when = "success" }) => when !== "success");
  if (handler) throw refusal(`step ${quote(handler.id)} runs after a failure, so the route needs a projectPath`);
  const first = guards.map(({ id }) => id);
  const steps = definition.steps.map((step) =>
    step.dependsOn.length === 0 && (step.when ?? "success") === "success" ? { ...step, dependsOn: first } : step
  );
  return { ...definition, steps: [...guards, ...steps, ...closing] };
}
