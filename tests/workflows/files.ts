import type { Cli } from "../support/cli.ts";
import { step } from "./flow.ts";

/** A step that runs a line in the shell. */
export const sh = (id: string, needs: string, command: string, { env, ...fields } = {}) =>
  step(id, needs, { target: { type: "command", shell: true, command, env }, ...fields });

/** Stores a workflow named "flow" through the executable. */
export function createFlow(cli: Cli, steps, definition = {}, options = {}) {
  const stdin = JSON.stringify({ name: "flow", steps, ...definition });
  return cli.json(["workflows", "create", "-"], { stdin, ...options });
}
