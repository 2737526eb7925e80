import { detailOf, fields, items, tokens, words } from "../json.ts";
import { type AgentEvent, type Driver, flag, flags, type Launch } from "../provider.ts";

/** A blocked command and one that merely failed have the same status, and differ only in their output. */
const BLOCKED = /Read-only file system|Operation not permitted|^bwrap: |sandbox(?:-exec)?:? .*(?:denied|failed)/im;

/** A command that the sandbox blocks at once has no event, and shows only in this part of the log. */
const SANDBOX_LOG = "codex_otel.trace_safe[{outcome}]=info";

/** The command of codex or a fork of it, with the arguments that go `before` and `after` the shared ones. */
export function execCommand(
  { settings, rights, env }: Launch,
  before: string[],
  after: string[],
): ReturnType<Driver["command"]> {
  const overrides = [
    'approval_policy="never"',
    ...rights.sandbox === "workspace-write" ? [`sandbox_workspace_write.network_access=${rights.network}`] : [],
    ...settings.variant ? [`model_reasoning_effort=${JSON.stringify(settings.variant)}`] : [],
  ];
  const args = [
    ...before,
    ...["exec", "--json", "--skip-git-repo-check", "--sandbox", rights.sandbox ?? "danger-full-access"],
    ...rights.isolated ? ["--ignore-user-config"] : [],
    ...flags("-c", overrides),
    ...flags("--add-dir", settings.addDirs),
    ...flag("--model", settings.model),
    ...after,
  ];
  return { args, env: { RUST_LOG: `${env.RUST_LOG ?? "error"},${SANDBOX_LOG}` } };
}

function parseLog(line: string): AgentEvent[] {
  if (/ event\.name="codex\.sandbox_outcome" .* outcome=denied /.test(line) && line.includes("trace_safe")) {
    return [{ kind: "blocked", error: "The sandbox blocked a command" }];
  }
  const rejection = /^\S+ +ERROR codex_core::tools::router: error=(.*rejected.*)/i.exec(line)?.[1];
  return rejection ? [{ kind: "blocked", error: rejection }] : [];
}

function toolOf(item: Record<string, unknown>): AgentEvent | undefined {
  switch (item.type) {
    case "command_execution":
      return { kind: "tool", name: "shell", detail: words(item.command) };
    case "file_change":
      return { kind: "tool", name: "edit", detail: items(item.changes).map(detailOf).join(", ") };
    case "mcp_tool_call":
    case "web_search":
      return { kind: "tool", name: words(item.tool) || item.type, detail: detailOf(item.arguments ?? item) };
  }
}

function toolEnd(item: Record<string, unknown>): AgentEvent {
  if (item.status !== "failed" && item.status !== "declined") return { kind: "toolEnd" };
  const error = words(item.aggregated_output).trim() || words(fields(item.error).message) || item.status;
  const refused = item.status === "declined" || item.type === "file_change" || BLOCKED.test(error);
  return { kind: "toolEnd", error, refused };
}

function parser(): ReturnType<Driver["parser"]> {
  const started = new Set<unknown>();
  return (value) => {
    const line = fields(value);
    const item = fields(line.item);
    const tool = toolOf(item);
    switch (line.type) {
      case "thread.started":
        return [{ kind: "session", id: words(line.thread_id) }];
      case "item.started":
        if (tool) started.add(item.id);
        return tool ? [tool] : [];
      case "item.completed":
        if (tool) return started.delete(item.id) ? [toolEnd(item)] : [tool, toolEnd(item)];
        if (item.type === "agent_message") return [{ kind: "text", text: words(item.text) }];
        return item.type === "reasoning" ? [{ kind: "thinking" }] : [];
      case "error": {
        // Any other error is a warning, or is repeated when the turn fails.
        const retry = /^Reconnecting\W*(?:\d+\/\d+ \((.*)\)$)?/s.exec(words(line.message));
        return retry ? [{ kind: "retry", fault: { message: retry[1] ?? words(line.message) } }] : [];
      }
      case "turn.failed":
        return [{ kind: "end", fault: { message: words(fields(line.error).message) } }];
      case "turn.completed": {
        const { input_tokens, output_tokens } = fields(line.usage);
        return [{ kind: "end", total: { inputTokens: tokens(input_tokens), outputTokens: tokens(output_tokens) } }];
      }
      default:
        return [];
    }
  };
}

/** OpenAI's Codex. Left alone, it retries an unreachable API for ever. */
export const codex: Driver = {
  command: (launch) => execCommand(launch, [], ["-c", "features.unbounded_connection_retries=false"]),
  parser,
  parseLog,
};
