import { detailOf, fields, tokens, words } from "../json.ts";
import { type AgentEvent, type Driver, flag, flags, type Launch } from "../provider.ts";

const MODES = { default: "auto_edit", auto: "auto_edit", plan: "plan", bypass: "yolo" };
const SHELL = "run_shell_command";
const WEB_TOOLS = ["web_fetch", "google_web_search"];
const EDIT_TOOLS = ["write_file", "replace"];
const REFUSAL =
  /^(?:tool_not_registered|policy_violation|path_not_in_workspace|invalid_tool_params: Path not in workspace)/;

function rule(decision: string, priority: number, toolName: string[] | string, commandPrefix?: string[]): string {
  const entries = Object.entries({ toolName, commandPrefix, decision, priority }).filter(([, value]) => value);
  return `[[rule]]\n${entries.map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`).join("")}`;
}

/** These rules outrank a project's own, which trusting the directory would otherwise let grant a shell. */
function policy({ tools, commands, unconfined, writes }: Launch["rights"]): string {
  const off = unconfined ? [] : [SHELL, ...tools.length > 0 ? [] : WEB_TOOLS, ...writes ? [] : EDIT_TOOLS];
  return [
    ...tools.length > 0 ? [rule("deny", 996, "*"), rule("allow", 997, tools)] : [],
    ...off.length > 0 ? [rule("deny", 998, off)] : [],
    ...commands.length > 0 ? [rule("allow", 999, SHELL, commands)] : [],
  ].join("\n");
}

function command({ settings, rights, writeFile }: Launch): ReturnType<Driver["command"]> {
  const rules = policy(rights);
  const args = [
    ...["--output-format", "stream-json", "--skip-trust"],
    ...flag("--approval-mode", MODES[settings.permissionMode ?? "default"]),
    ...flag("--policy", rules ? writeFile("policy.toml", rules) : undefined),
    ...flags("--include-directories", settings.addDirs),
    ...flag("--model", settings.model),
  ];
  return { args };
}

function eventOf(line: Record<string, unknown>): AgentEvent | undefined {
  const error = fields(line.error);
  switch (line.type) {
    case "init":
      return { kind: "session", id: words(line.session_id) };
    case "message":
      return line.role === "assistant" ? { kind: "text", text: words(line.content), delta: true } : undefined;
    case "tool_use":
      return { kind: "tool", name: words(line.tool_name), detail: detailOf(line.parameters) };
    case "tool_result":
      if (line.status !== "error") return { kind: "toolEnd" };
      return {
        kind: "toolEnd",
        error: words(error.message),
        refused: REFUSAL.test(`${words(error.type)}: ${words(error.message)}`),
      };
    case "result": {
      const { input_tokens, output_tokens, total_tokens } = fields(line.stats);
      const inputTokens = tokens(input_tokens);
      // Thinking is billed as output, and shows only in the total.
      const total = { inputTokens, outputTokens: Math.max(tokens(output_tokens), tokens(total_tokens) - inputTokens) };
      const kind = error.type === "FatalTurnLimitedError" ? "cap_reached" : undefined;
      const fault = line.status === "success" ? undefined : { message: words(error.message), class: kind } as const;
      return { kind: "end", total: line.stats ? total : undefined, fault };
    }
  }
}

function parser(): ReturnType<Driver["parser"]> {
  let inTurn = false;
  return (value) => {
    const event = eventOf(fields(value));
    if (!event) return [];
    const wasInTurn = inTurn;
    inTurn = event.kind === "text" || event.kind === "tool";
    return inTurn && !wasInTurn ? [{ kind: "turn" }, event] : [event];
  };
}

/** Google's Gemini CLI. It gives up on its API within four minutes, and only a settings file can shorten that. */
export const gemini: Driver = { command, parser };
