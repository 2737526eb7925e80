import { amount, detailOf, fields, tokens, words } from "../json.ts";
import { type AgentEvent, type Driver, flag, type Launch } from "../provider.ts";

const REFUSAL = /rejected permission|rule which prevents you|unavailable tool/i;
/** One permission covers all of these. */
const EDIT_TOOLS = ["edit", "write", "patch", "apply_patch", "multiedit"];

const only = (patterns: string[]): Record<string, string> =>
  Object.fromEntries([["*", "deny"], ...patterns.map((pattern) => [pattern, "allow"])]);

/** Nothing is left at `ask`, because a question that nobody answers ends the run. The last matching rule wins. */
function permissions({ settings: { addDirs = [] }, rights }: Launch): object {
  const tools = rights.tools.map((tool) => tool.toLowerCase()).map((tool) => EDIT_TOOLS.includes(tool) ? "edit" : tool);
  const listed = tools.length > 0 ? only(tools) : {};
  if (rights.unconfined) return { ...listed, external_directory: "allow" };
  return {
    ...tools.length > 0 ? listed : { webfetch: "deny", websearch: "deny", codesearch: "deny" },
    ...rights.writes ? {} : { edit: "deny" },
    bash: rights.commands.length > 0 ? only(rights.commands.flatMap((command) => [command, `${command} *`])) : "deny",
    external_directory: only(addDirs.map((directory) => `${directory.replace(/\/+$/, "")}/*`)),
    doom_loop: "deny",
  };
}

/** The command of opencode or a fork of it, whose variables start with each of `prefixes`. */
export function runCommand(launch: Launch, bypassFlag: string, prefixes: string[]): ReturnType<Driver["command"]> {
  const { settings, rights, cwd } = launch;
  const args = [
    // Without a title it spends a request on making one up.
    ...["run", "--format", "json", "--dir", cwd, "--title", "Loops run"],
    ...rights.isolated ? ["--pure"] : [],
    ...rights.unconfined ? [bypassFlag] : [],
    ...flag("--model", settings.model),
    ...flag("--variant", settings.variant),
    ...flag("--agent", settings.agent),
  ];
  const variables = [
    ["PERMISSION", JSON.stringify(permissions(launch))],
    ...rights.isolated ? [["DISABLE_PROJECT_CONFIG", "1"]] : [],
  ];
  const named = prefixes.flatMap((prefix) => variables.map(([name, value]) => [`${prefix}_${name}`, value]));
  return { args, env: Object.fromEntries(named) };
}

function toolEvents(part: Record<string, unknown>): AgentEvent[] {
  const state = fields(part.state);
  // A call to a tool that is switched off becomes a successful call to one named "invalid".
  const input = fields(state.input);
  const isInvalid = part.tool === "invalid";
  const error = isInvalid ? words(input.error) : state.status === "error" ? words(state.error) : undefined;
  return [
    { kind: "tool", name: words(isInvalid ? input.tool : part.tool), detail: detailOf(input) },
    { kind: "toolEnd", error, refused: REFUSAL.test(error ?? "") },
  ];
}

function stepEvents(part: Record<string, unknown>): AgentEvent[] {
  const { input, output, reasoning, cache } = fields(part.tokens);
  const usage = {
    inputTokens: tokens(input, fields(cache).read, fields(cache).write),
    outputTokens: tokens(output, reasoning),
    costUsd: amount(part.cost),
  };
  const used: AgentEvent = { kind: "usage", usage };
  if (part.reason === "tool-calls") return [used];
  if (part.reason === "stop") return [used, { kind: "end" }];
  const message = `The answer ended early, with the reason "${words(part.reason)}"`;
  if (part.reason === "length" || part.reason === "content-filter") {
    return [used, { kind: "end", fault: { class: "incomplete", message } }];
  }
  // It asks again at once, without end, and each request is billed.
  return [used, { kind: "retry", fault: { class: "api_error", message } }];
}

function parse(value: unknown): AgentEvent[] {
  const line = fields(value);
  const part = fields(line.part);
  const session: AgentEvent = { kind: "session", id: words(line.sessionID) };
  switch (line.type) {
    case "step_start":
      return [session, { kind: "turn" }];
    case "text":
      return [{ kind: "text", text: words(part.text) }];
    case "tool_use":
      return toolEvents(part);
    case "step_finish":
      return stepEvents(part);
    case "error": {
      const { name, data } = fields(line.error);
      const { message, statusCode } = fields(data);
      return [session, { kind: "end", fault: { message: words(message) || words(name), status: amount(statusCode) } }];
    }
    default:
      return [];
  }
}

/** Opencode. Left alone, it runs any shell command. */
export const opencode: Driver = {
  command: (launch) => runCommand(launch, "--auto", ["OPENCODE"]),
  parser: () => parse,
};
