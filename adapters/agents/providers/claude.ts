import type { Usage } from "../../../core/agents/outcome.ts";
import { amount, detailOf, fields, items, tokens, words } from "../json.ts";
import { type AgentEvent, type Driver, type Fault, flag, flags, type Launch } from "../provider.ts";

const MODES = { default: "acceptEdits", plan: "plan", auto: "auto", bypass: "bypassPermissions" };
/** About half a minute, which outlasts a brief overload. Claude's own ten take three minutes. */
const MAX_RETRIES = "6";
const WEB_TOOLS = ["WebFetch", "WebSearch"];
/** Without the last two, commands run unconfined when the sandbox is missing or the model asks. */
const SANDBOX = {
  enabled: true,
  autoAllowBashIfSandboxed: true,
  failIfUnavailable: true,
  allowUnsandboxedCommands: false,
};
const MIN_BUDGET_USD = 1e-6;

function toolArguments({ tools, commands, unconfined }: Launch["rights"]): string[] {
  const offered = commands.length > 0 && tools.length > 0 ? [...new Set([...tools, "Bash"])] : tools;
  const web = WEB_TOOLS.filter((tool) => tools.includes(tool));
  // Approving a file tool or Bash by name would approve it for every path and command.
  const approved = [...web, ...commands.flatMap((command) => [`Bash(${command})`, `Bash(${command} *)`])];
  return [
    ...flag("--tools", offered.join(",") || undefined),
    ...flags("--allowedTools", approved),
    ...flags("--disallowedTools", unconfined ? [] : WEB_TOOLS.filter((tool) => !web.includes(tool))),
  ];
}

function command({ settings, rights, cap, env }: Launch): ReturnType<Driver["command"]> {
  const args = [
    ...["-p", "--output-format", "stream-json", "--verbose"],
    ...flag("--permission-mode", MODES[settings.permissionMode ?? "default"]),
    ...rights.isolated ? ["--setting-sources", "", "--strict-mcp-config"] : [],
    ...flag("--settings", rights.sandbox && JSON.stringify({ sandbox: SANDBOX })),
    ...toolArguments(rights),
    ...flags("--add-dir", settings.addDirs),
    ...flag("--model", settings.model),
    ...flag("--effort", settings.variant),
    ...flag("--agent", settings.agent),
    ...flag("--max-turns", settings.maxTurns),
    ...flag("--max-budget-usd", cap?.usd === undefined ? undefined : Math.max(cap.usd, MIN_BUDGET_USD).toFixed(6)),
  ];
  return { args, env: { CLAUDE_CODE_MAX_RETRIES: env.CLAUDE_CODE_MAX_RETRIES ?? MAX_RETRIES } };
}

function usageOf(value: unknown): Usage {
  const usage = fields(value);
  return {
    inputTokens: tokens(usage.input_tokens, usage.cache_read_input_tokens, usage.cache_creation_input_tokens),
    outputTokens: tokens(usage.output_tokens),
  };
}

/** `usage` covers the main conversation only, and `modelUsage` its subagents too. */
function totalOf(result: Record<string, unknown>): Usage {
  const models = Object.values(fields(result.modelUsage)).map(fields);
  const all = {
    inputTokens: tokens(...models.flatMap((m) => [m.inputTokens, m.cacheReadInputTokens, m.cacheCreationInputTokens])),
    outputTokens: tokens(...models.map((model) => model.outputTokens)),
  };
  return { ...models.length > 0 ? all : usageOf(result.usage), costUsd: amount(result.total_cost_usd) };
}

function faultOf(result: Record<string, unknown>, total: Usage): Fault | undefined {
  if (result.is_error === false) {
    if (total.inputTokens + total.outputTokens > 0 || result.num_turns !== 0) return undefined;
    return { class: "empty", message: "The model was never called: claude read the prompt as a command of its own" };
  }
  const message = words(result.result) || items(result.errors).map(words).join("; ") || words(result.subtype);
  if (words(result.subtype).startsWith("error_max_")) return { class: "cap_reached", message };
  if (result.api_error === "usage_limit_reached") return { class: "usage_limit", message };
  return { message, status: amount(result.api_error_status) };
}

function assistantEvents(line: Record<string, unknown>): AgentEvent[] {
  // An API error is dressed as a message, and the result repeats it.
  if (line.is_api_error_message) return [];
  const message = fields(line.message);
  const blocks = items(message.content).map(fields).map((block): AgentEvent => {
    if (block.type === "tool_use") return { kind: "tool", name: words(block.name), detail: detailOf(block.input) };
    return block.type === "text" ? { kind: "text", text: words(block.text) } : { kind: "thinking" };
  });
  return [...blocks, { kind: "usage", usage: usageOf(message.usage), callId: words(message.id) }];
}

function toolEnds(line: Record<string, unknown>, denied: Set<unknown>): AgentEvent[] {
  return items(fields(line.message).content).map(fields).filter(({ type }) => type === "tool_result").map((block) => {
    if (!block.is_error) return { kind: "toolEnd" };
    const error = words(block.content) || items(block.content).map((part) => words(fields(part).text)).join(" ");
    const refused = denied.delete(block.tool_use_id) ||
      /^(?:<tool_use_error>)?(?:Error: No such tool available|Permission to use |File is in a directory that is denied)/
        .test(error);
    return { kind: "toolEnd", error, refused };
  });
}

function parser(): ReturnType<Driver["parser"]> {
  const denied = new Set<unknown>();
  return (value) => {
    const line = fields(value);
    switch (line.type === "system" ? line.subtype : line.type) {
      case "init":
        return [{ kind: "session", id: words(line.session_id) }];
      case "assistant":
        return assistantEvents(line);
      case "permission_denied":
        denied.add(line.tool_use_id);
        return [];
      case "user":
        return toolEnds(line, denied);
      case "api_retry": {
        const status = amount(line.error_status);
        const message = `API error: ${words(line.error)}${status ? ` (${status})` : ""}`;
        return [{ kind: "retry", fault: { message, status }, delayMs: amount(line.retry_delay_ms) }];
      }
      case "rate_limit_event": {
        const { status, resetsAt } = fields(line.rate_limit_info);
        return status === "rejected" && amount(resetsAt) ? [{ kind: "limit", resetsAt: tokens(resetsAt) * 1000 }] : [];
      }
      case "result": {
        const total = totalOf(line);
        const text = line.is_error === false ? words(line.result) : undefined;
        return [{ kind: "end", total, fault: faultOf(line, total), text }];
      }
      default:
        return [];
    }
  };
}

/** Claude Code. */
export const claude: Driver = { command, parser };
