import { invalid } from "../errors.ts";
import { validate } from "../validate.ts";
import { checkWorkflow } from "../workflows/check.ts";
import { type WorkflowDefinition, workflowDefinitionSchema } from "../workflows/workflow.ts";
import { checkConfined } from "./access.ts";
import { variablesOf, withAgentDefaults } from "./agents.ts";
import { filler, mapStrings } from "./placeholders.ts";
import type { TemplateDefinition } from "./template.ts";
import { resolveValues, type Values } from "./values.ts";

type Fields = Record<string, unknown>;

/** A step as a template holds it. */
export interface StepSource extends Fields {
  id: string;
  /** The variable that must be set, and not false, for the step to exist. */
  if?: string;
  dependsOn?: string[];
  target: Fields;
}

/** What a caller may add to the variables. None of it can come from one. */
export interface RenderOptions {
  /** The workflow's name, instead of the template's own choice. */
  name?: string;
  /** Where relative values of the type `path` start. */
  cwd?: string;
  /** Leaves out values that the template does not declare, for a caller that offers the same ones to any template. */
  ignoreUndeclared?: boolean;
  /** An operator has granted the agents full access. */
  breakGlass?: boolean;
}

const MAX_NAME_LENGTH = 200;
let schema: ReturnType<typeof workflowDefinitionSchema> | undefined;

/** The steps whose `if` holds. One that waited for a step that is left out waits for what that one would have. */
function chosenSteps(steps: StepSource[], values: Values): StepSource[] {
  const leftOut = new Map(steps.filter((step) => step.if && !values.get(step.if)).map((step) => [step.id, step]));
  return steps.filter(({ id }) => !leftOut.has(id)).map(({ if: _, ...step }) => {
    if (!Array.isArray(step.dependsOn)) return step;
    const needs = new Set(step.dependsOn);
    for (const id of needs) leftOut.get(id)?.dependsOn?.forEach((earlier) => needs.add(earlier));
    return { ...step, dependsOn: [...needs].filter((id) => !leftOut.has(id)) };
  });
}

/** JSON has no multi-line strings, so a prompt may be a list of lines. */
function withJoinedPrompt(step: StepSource): StepSource {
  const { prompt } = step.target;
  return Array.isArray(prompt) ? { ...step, target: { ...step.target, prompt: prompt.join("\n") } } : step;
}

/** A name made of values, as one line that fits. */
function fitted(name: unknown): unknown {
  return typeof name === "string"
    ? name.replace(/[\s\p{Cc}]+/gu, " ").slice(0, MAX_NAME_LENGTH).toWellFormed().trim()
    : name;
}

/** The checked workflow that a template gives for these values, which are typed or text. */
export async function renderDefinition(
  template: TemplateDefinition,
  given: Record<string, unknown>,
  { name, cwd, ignoreUndeclared, breakGlass }: RenderOptions = {},
): Promise<WorkflowDefinition> {
  const variables = variablesOf(template);
  const offered = ignoreUndeclared ? Object.fromEntries(variables.map(({ name }) => [name, given[name]])) : given;
  const values = resolveValues(variables, offered, cwd);
  const fill = filler(values);
  const chosen = chosenSteps(template.workflow.steps as StepSource[], values).map(withJoinedPrompt);
  if (chosen.length === 0) throw invalid("Cannot render a workflow without steps: these values leave out every one");
  const filled = mapStrings({ name: template.id, ...template.workflow, steps: chosen }, fill) as Fields;
  const agents = template.agents && { ...template.agents, subject: String(fill(template.agents.subject, ["name"])) };
  const steps = (filled.steps as StepSource[]).map((step) =>
    agents && step.target.type === "agent"
      ? { ...step, target: withAgentDefaults(step.target, step.id, agents, values) }
      : step
  );
  schema ??= workflowDefinitionSchema();
  const definition = await validate(schema, { ...filled, name: name ?? fitted(filled.name), steps });
  checkConfined(definition, { breakGlass, readOnly: agents?.readOnly });
  checkWorkflow(definition);
  return definition;
}
