import { CREATE_TOOLS } from "./create_tools.ts";
import { HEALTH_TOOLS } from "./health_tools.ts";
import { LOOP_TOOLS } from "./loop_tools.ts";
import { MUTATIONS_VARIABLE } from "./refusals.ts";
import type { Tool } from "./tool.ts";
import { WORKFLOW_TOOLS } from "./workflow_tools.ts";

/** A capability reaches MCP only through an entry here. */
const BUILDERS = new Map(Object.entries({ ...LOOP_TOOLS, ...WORKFLOW_TOOLS, ...HEALTH_TOOLS, ...CREATE_TOOLS }));
const built = new Map<string, Tool>();

/** The tool of this name. Each is built on first use, so that the handshake waits for none. */
export async function toolNamed(name: string): Promise<Tool | undefined> {
  const build = BUILDERS.get(name);
  if (build && !built.has(name)) built.set(name, await build());
  return built.get(name);
}

/** Every tool, with its name. */
export function allTools(): Promise<[string, Tool][]> {
  return Promise.all(
    [...BUILDERS.keys()].map(async (name): Promise<[string, Tool]> => [name, (await toolNamed(name))!]),
  );
}

/** One line of the catalog of tools. */
export interface ToolSummary {
  name: string;
  description: string;
  readOnly: boolean;
  guarded: boolean;
  requiresEnv?: string;
}

/** Every tool, whether or not it is turned on. */
export async function toolCatalog(): Promise<ToolSummary[]> {
  return (await allTools()).map(([name, { description, mutates }]) => ({
    name,
    description,
    readOnly: !mutates,
    guarded: mutates,
    ...mutates && { requiresEnv: MUTATIONS_VARIABLE },
  }));
}
