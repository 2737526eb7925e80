import { dirname } from "node:path";
import { readPrompt } from "../../adapters/agents/prompt.ts";
import { messageOf } from "../../core/errors.ts";
import { problemsOf } from "../../core/workflows/check.ts";
import { type WorkflowDefinition, workflowDefinitionSchema } from "../../core/workflows/workflow.ts";
import type { Path } from "../documents/position.ts";
import type { Document, Problem } from "../documents/read.bundle.ts";
import { absolutePath } from "../paths.ts";

let schema: ReturnType<typeof workflowDefinitionSchema> | undefined;

/** Copies in each prompt file, so that the definition's hash covers it and a runner needs no copy. */
async function inlinePrompts({ steps }: WorkflowDefinition, directory: string): Promise<Problem[]> {
  const problems: Problem[] = [];
  for (const [index, { target }] of steps.entries()) {
    if (target.type !== "agent" || target.promptFile === undefined || target.prompt !== undefined) continue;
    try {
      target.prompt = await readPrompt(target, directory);
      target.promptSource = { type: "file", path: absolutePath(target.promptFile, () => directory) };
      delete target.promptFile;
    } catch (error) {
      problems.push({ path: ["steps", index, "target", "promptFile"], message: messageOf(error) });
    }
  }
  return problems;
}

/** The workflow that stands in a document at `at`, checked in full. A refusal names the position of each fault. */
export async function workflowIn(document: Document, value: unknown, at: Path = []): Promise<WorkflowDefinition> {
  const definition = document.parse(schema ??= workflowDefinitionSchema(), { value, at });
  const problems = [
    ...await inlinePrompts(definition, absolutePath(dirname(document.name))),
    ...problemsOf(definition),
  ];
  if (problems.length === 0) return definition;
  throw document.refusal(problems.map(({ path, message }) => ({ path: [...at, ...path], message })));
}
