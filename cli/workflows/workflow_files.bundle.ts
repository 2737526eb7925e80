import { quote } from "../../core/errors.ts";
import { compact } from "../../core/fields.ts";
import { definitionView } from "../../core/workflows/view.ts";
import type { WorkflowDefinition } from "../../core/workflows/workflow.ts";
import { describeAgent } from "../../core/agents/target.ts";
import { placedTarget } from "../../core/workflows/step_job.ts";
import type { Answer, Call } from "../command.ts";
import { rendered, type RenderInput } from "../templates/render.ts";
import { counted, shortId } from "../terminal/format.ts";
import { usage } from "../values.ts";
import { workflowIn } from "./file.ts";

type Input = { file: string; name?: string; preflight?: boolean };

async function read({ file, name }: Input): Promise<WorkflowDefinition> {
  const document = await (await import("../documents/read.bundle.ts")).readDocument(file);
  const { value } = document;
  const isMapping = typeof value === "object" && !Array.isArray(value);
  return await workflowIn(document, isMapping && name !== undefined ? { ...value, name } : value);
}

/** Steps are checked as `workflows run` would start them from here. */
function preflightOf({ input, plan, env }: Call<Partial<Input>>) {
  return input.preflight && (plan.kind !== "embedded_client" || { cwd: Deno.cwd(), path: env.PATH });
}

function checkedSteps({ steps }: WorkflowDefinition) {
  return steps.flatMap((step) => {
    if (step.target.type === "approval") return [];
    const target = placedTarget(step, step.target, {});
    return compact({
      workflowStepId: step.id,
      command: target.type === "command" ? target.command : target.provider,
      accountProfile: target.account?.profile,
      accountTool: target.account?.tool,
    });
  });
}

function rightsOfAgents({ steps }: WorkflowDefinition): string[] {
  return steps.flatMap(({ id, target }) =>
    target.type === "agent" ? describeAgent(target).map((line) => `Step ${quote(id)}: ${line}`) : []
  );
}

/** `loops workflows validate`. Only a preflight needs the store or the server. */
export async function validate(call: Call<Input>): Promise<Answer> {
  const definition = await read(call.input);
  const preflight = preflightOf(call);
  if (preflight) await (await call.connect()).app.validateWorkflow({ ...definition, preflight });
  const workflow = definitionView(definition);
  return {
    json: { valid: true, workflow, preflight: preflight && checkedSteps(workflow) },
    text: () => [`Workflow ${quote(workflow.name)} is valid: ${counted(workflow.steps.length, "step")}`],
  };
}

function readOrRender({ input, connect }: Call<Partial<Input & RenderInput>>): Promise<WorkflowDefinition> {
  const { file, template } = input;
  if (template !== undefined && file === undefined) return rendered({ ...input, template }, connect);
  if (file !== undefined && (template ?? input.var ?? input.source) === undefined) return read({ ...input, file });
  throw usage("Cannot create a workflow: give either a file, or --template with its --var and --source");
}

/** `loops workflows create` */
export async function create(call: Call<Partial<Input & RenderInput>>): Promise<Answer> {
  const definition = await readOrRender(call);
  const preflight = preflightOf(call);
  const { workflow } = await (await call.connect()).app.createWorkflow({ ...definition, preflight });
  return {
    json: preflight ? { workflow, preflight: checkedSteps(workflow) } : workflow,
    text: () => [
      `Created workflow ${quote(workflow.name)} (${shortId(workflow.id)}): ${counted(workflow.steps.length, "step")}`,
      ...rightsOfAgents(definition),
    ],
  };
}
