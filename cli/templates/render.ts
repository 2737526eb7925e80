import { quote } from "../../core/errors.ts";
import type { WorkflowDefinition } from "../../core/workflows/workflow.ts";
import type { Call } from "../command.ts";
import { oneOf, option, usage } from "../values.ts";

/** A template and the flags that render it. */
export interface RenderInput {
  template: string;
  var?: string[];
  source?: string;
  name?: string;
}

/** The value of `--source`. */
export const sourceOf = (input: { source?: string }) =>
  option(input, "source", oneOf(["all", "builtin", "custom"] as const));

function variablesOf(pairs: string[] = []): Record<string, string> {
  const variables = new Map<string, string>();
  for (const pair of pairs) {
    const [, name, value] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
    if (name === undefined) throw usage('Cannot use a --var without "=": expected NAME=VALUE');
    if (variables.has(name.trim())) throw usage(`Cannot use --var ${quote(name)} twice`);
    variables.set(name.trim(), value!);
  }
  return Object.fromEntries(variables);
}

/** The workflow that a command line's template and variables give. */
export async function rendered(input: RenderInput, connect: Call["connect"]): Promise<WorkflowDefinition> {
  const request = { id: input.template, source: sourceOf(input), variables: variablesOf(input.var), name: input.name };
  const { app, embedded } = await connect();
  // This machine's directory means nothing to a runner.
  return (await app.renderTemplate({ ...request, cwd: embedded && Deno.cwd() })).workflow;
}
