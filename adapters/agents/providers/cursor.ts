import { detailOf, fields, items, tokens, words } from "../json.ts";
import { type AgentEvent, type Driver, flag } from "../provider.ts";

/** A call is an object with one key, such as `writeToolCall`. */
function toolEvent(line: Record<string, unknown>): AgentEvent {
  const [name = "", call] = Object.entries(fields(line.tool_call))[0] ?? [];
  const { args, result } = fields(call);
  if (line.subtype === "started") return { kind: "tool", name: name.replace(/ToolCall$/, ""), detail: detailOf(args) };
  const [ending = "success"] = Object.keys(fields(result));
  if (ending === "success") return { kind: "toolEnd" };
  return { kind: "toolEnd", error: ending, refused: /rejected|denied/i.test(ending) };
}

function parse(value: unknown): AgentEvent[] {
  const line = fields(value);
  switch (line.type) {
    case "system":
      return [{ kind: "session", id: words(line.session_id) }];
    case "assistant":
      return items(fields(line.message).content).map((block) => ({ kind: "text", text: words(fields(block).text) }));
    case "tool_call":
      return [toolEvent(line)];
    case "result": {
      if (line.is_error !== false) return [{ kind: "end", fault: { message: words(line.result) } }];
      const { inputTokens, cacheReadTokens, cacheWriteTokens, outputTokens } = fields(line.usage);
      const total = {
        inputTokens: tokens(inputTokens, cacheReadTokens, cacheWriteTokens),
        outputTokens: tokens(outputTokens),
      };
      return [{ kind: "end", text: words(line.result), total: line.usage ? total : undefined }];
    }
    default:
      return [];
  }
}

/** Cursor's agent. */
export const cursor: Driver = {
  command: ({ settings, rights }) => ({
    args: [
      ...["-p", "--trust", "--output-format", "stream-json", "--sandbox", rights.sandbox ? "enabled" : "disabled"],
      ...rights.writes ? [] : ["--mode", "plan"],
      ...settings.permissionMode === "bypass" ? ["--force"] : [],
      ...flag("--model", settings.model),
    ],
  }),
  parser: () => parse,
};
