import * as z from "zod/mini";
import type { InputOf } from "../../core/capabilities.ts";
import { compact, reference } from "../../core/fields.ts";
import { commandSchema, workflowTargetSchema } from "../../core/loops/target.ts";
import { checkSchedulable } from "./refusals.ts";
import { type Fields, type Shape, shapesOf, type Tool, tool, type ToolContext } from "./tool.ts";
import { definitionField } from "./workflow_tools.ts";
import { scheduleField } from "./zone.ts";

/** Named one by one, so that a new setting, such as a budget, is not exposed by accident. */
const COMMON = [
  "name",
  "description",
  "labels",
  "catchUp",
  "catchUpLimit",
  "overlap",
  "maxAttempts",
  "retryDelayMs",
  "leaseMs",
  "expiresAt",
];

async function commonFields(): Promise<Shape> {
  const { input } = await shapesOf("createLoop");
  return { ...Object.fromEntries(COMMON.map((key) => [key, input[key]!])), schedule: scheduleField() };
}

function create({ app, local }: ToolContext, settings: Fields, target: Fields) {
  const cwd = local && typeof target.cwd === "string" && !target.cwd.startsWith("/")
    ? { cwd: `${local.place.cwd}/${target.cwd}` }
    : {};
  const placed = compact({ ...local?.place, ...compact(target), ...cwd });
  return app.createLoop({ ...settings, target: placed } as InputOf<"createLoop">);
}

async function createCommand(): Promise<Tool> {
  const { command, args, cwd, timeoutMs } = commandSchema().shape;
  return tool({
    description: "Create a loop that runs a program with arguments, without a shell",
    mutates: true,
    input: { ...await commonFields(), command, args, cwd, timeoutMs },
    output: (await shapesOf("createLoop")).output,
    call: (context, { command, args, cwd, timeoutMs, ...settings }) =>
      create(context, settings, { type: "command", command, args, cwd, timeoutMs }),
  });
}

async function createWorkflow(): Promise<Tool> {
  const { input: workflowInput, timeoutMs } = workflowTargetSchema().shape;
  return tool({
    description: "Create a loop that runs a workflow, stored or given here, whose steps use no agent, goal or shell",
    mutates: true,
    input: { ...await commonFields(), workflow: z.union([reference(), definitionField()]), workflowInput, timeoutMs },
    output: { ...(await shapesOf("createLoop")).output, ...(await shapesOf("getWorkflow")).output },
    async call(context, { workflow: given, workflowInput: input, timeoutMs, ...settings }) {
      const { app } = context;
      const isStored = typeof given === "string";
      const definition = isStored
        ? undefined
        : { name: (settings as Fields).name, ...given } as InputOf<"createWorkflow">;
      if (definition) checkSchedulable((await app.validateWorkflow({ ...definition, preflight: false })).workflow);
      const { workflow } = await (isStored ? app.getWorkflow({ id: given }) : app.createWorkflow(definition!));
      try {
        checkSchedulable(workflow);
        const target = { type: "workflow", workflowId: workflow.id, input, timeoutMs };
        return { ...await create(context, settings, target), workflow };
      } catch (error) {
        // Otherwise the corrected call would find its workflow's name taken.
        if (!isStored) await app.archiveWorkflow({ id: workflow.id });
        throw error;
      }
    },
  });
}

/** The tools that create loops. */
export const CREATE_TOOLS: Record<string, () => Promise<Tool>> = {
  loops_create_command: createCommand,
  loops_create_workflow: createWorkflow,
};
