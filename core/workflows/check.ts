import { invalid, messageOf, quote } from "../errors.ts";
import { checkGoal } from "../goals/goal.ts";
import { normalizeLabels } from "../loops/labels.ts";
import { checkTarget } from "../loops/target.ts";
import { parseDuration } from "../schedules/duration.ts";
import { didYouMean } from "../suggest.ts";
import { indexSteps, orderSteps } from "./graph.ts";
import { mapTexts, parseReference, placeholdersIn, referencesOf } from "./references.ts";
import type { Step, WorkflowDefinition } from "./workflow.ts";

const MAX_DEPENDENCIES = 100_000;
const PROBLEMS_SHOWN = 5;
/** Anything else between such braces may be meant for another tool. */
const MEANT_AS_REFERENCE = /^\s*(inputs?|steps?)\b/;
const SHELL = /(^|[\s/])(ba|da|z|k|fi)?sh$/;

/** A fault in a definition, and the keys that lead to it, which a reader of the file turns into a position. */
export interface Problem {
  path: (string | number)[];
  message: string;
}

type Report = (path: Problem["path"], message: string) => void;

function attempt(report: Report, path: Problem["path"], check: () => unknown): void {
  try {
    check();
  } catch (error) {
    report(path, messageOf(error));
  }
}

/** For each argument, whether it is the script of a shell, as in `sh -c ARG`. */
function scriptsAmong({ target }: Step): boolean[] {
  if (target.type !== "command") return [];
  let next: "other" | "option" | "script" = "other";
  return [target.command, ...target.args ?? []].map((before) => {
    for (const word of before.split(" ")) {
      if (next === "other" || !/^(-\S+|pipefail)$/.test(word)) next = SHELL.test(word) ? "option" : "other";
      else if (/^-[a-z]+$/.test(word) && word.includes("c")) next = "script";
    }
    return next === "script";
  });
}

function holdsReference(value: unknown): boolean {
  return typeof value === "string" && placeholdersIn(value).some((expression) => MEANT_AS_REFERENCE.test(expression));
}

function checkReferences(step: Step, isEarlier: (id: string) => boolean | undefined, report: Report): void {
  const asShellText = "A reference cannot be part of a shell command: pass it through env";
  const { target, goal } = step;
  if (target.type === "command" && holdsReference(target.command)) report(["target", "command"], asShellText);
  if (holdsReference(goal?.check)) report(["goal", "check"], asShellText);
  const misplaced = "A reference works only in env, args and prompt";
  if (holdsReference(goal?.objective)) report(["goal", "objective"], misplaced);
  for (const [key, value] of Object.entries(target)) {
    if (!["command", "prompt"].includes(key) && holdsReference(value)) report(["target", key], misplaced);
  }
  const scripts = scriptsAmong(step);
  mapTexts(step.target, (text, path) => {
    for (const expression of placeholdersIn(text)) {
      const { stepId, key } = parseReference(expression) ?? {};
      const at = ["target", ...path];
      if (key === undefined) {
        if (MEANT_AS_REFERENCE.test(expression)) {
          report(
            at,
            `Cannot read the reference ${quote(expression.trim())}: expected input.KEY or steps.ID.outputs.KEY`,
          );
        }
      } else if (path[0] === "args" && scripts[path[1] as number]) report(at, asShellText);
      else if (stepId !== undefined && !isEarlier(stepId)) {
        const cause = isEarlier(stepId) === undefined ? "there is no such step" : "this step does not depend on it";
        report(at, `Cannot use the outputs of step ${quote(stepId)}: ${cause}`);
      }
    }
    return text;
  });
}

function checkStep(step: Step, report: Report): void {
  const { target, goal, retryDelay, runsOn } = step;
  if (target.type !== "approval") attempt(report, ["target"], () => checkTarget(target));
  else if (goal) report(["goal"], "An approval cannot have a goal");
  if (goal) attempt(report, ["goal"], () => checkGoal(goal));
  if (typeof retryDelay === "string") attempt(report, ["retryDelay"], () => parseDuration(retryDelay));
  if (runsOn) attempt(report, ["runsOn"], () => normalizeLabels([runsOn].flat()));
}

/** Every fault in a definition that its schema cannot see. */
export function problemsOf({ steps, goal }: WorkflowDefinition): Problem[] {
  if (steps.reduce((sum, step) => sum + step.dependsOn.length, 0) > MAX_DEPENDENCIES) {
    return [{ path: ["steps"], message: `Too many dependencies: the limit is ${MAX_DEPENDENCIES}` }];
  }
  const problems: Problem[] = [];
  if (goal) attempt((path, message) => problems.push({ path, message }), ["goal"], () => checkGoal(goal));
  const { indexOf, needs } = indexSteps(steps);
  const ordered = orderSteps(needs);
  // A bit for each step that comes before, directly or not.
  const before = steps.map(() => 0n);
  if ("order" in ordered) {
    for (const index of ordered.order) {
      for (const needed of needs[index]!) before[index]! |= before[needed]! | 1n << BigInt(needed);
    }
  } else {
    const [first, second = first] = ordered.cycle as [number, number?];
    const names = [...ordered.cycle.slice(0, 20), first].map((index) => steps[index]!.id).join(" -> ");
    const path = ["steps", first, "dependsOn", steps[first]!.dependsOn.indexOf(steps[second]!.id)];
    problems.push({ path, message: `The steps depend on each other in a cycle: ${names}` });
  }
  steps.forEach((step, index) => {
    const report: Report = (path, message) => problems.push({ path: ["steps", index, ...path], message });
    const last = indexOf.get(step.id)!;
    if (last !== index) {
      problems.push({ path: ["steps", last, "id"], message: `Two steps have the id ${quote(step.id)}` });
    }
    step.dependsOn.forEach((id, at) => {
      if (indexOf.has(id)) return;
      report(
        ["dependsOn", at],
        `Unknown step ${quote(id)}${problems.length < PROBLEMS_SHOWN ? didYouMean(id, indexOf.keys()) : ""}`,
      );
    });
    checkStep(step, report);
    const isEarlier = (id: string) =>
      indexOf.has(id) ? "cycle" in ordered || (before[index]! >> BigInt(indexOf.get(id)!) & 1n) === 1n : undefined;
    checkReferences(step, isEarlier, report);
  });
  return problems;
}

/** Refuses a definition that has a fault. */
export function checkWorkflow(definition: WorkflowDefinition): void {
  const problems = problemsOf(definition).slice(0, PROBLEMS_SHOWN);
  if (problems.length > 0) {
    throw invalid(`Invalid ${problems.map(({ path, message }) => `${path.join(".")}: ${message}`).join("; ")}`);
  }
}

/** Refuses input that lacks a value which a step refers to. */
export function checkInput({ name, steps }: WorkflowDefinition, input: Record<string, string> = {}): void {
  for (const step of steps) {
    const missing = referencesOf(step.target).find(({ stepId, key }) =>
      stepId === undefined && !Object.hasOwn(input, key)
    );
    if (missing) {
      throw invalid(`Cannot run workflow ${quote(name)}: step ${quote(step.id)} needs the input ${quote(missing.key)}`);
    }
  }
}
