// The smallest answers that each CLI accepts from its API. Every answer reports 100 tokens in and 20 out.
import type { RealProvider } from "./install.ts";

/** What the model does next. A `write` path is relative to the agent's working directory. */
export type Move = { say: string } | { write: string; content: string } | { shell: string };

interface Wire {
  path: RegExp;
  answer(move: Move, id: string): Response;
  usageLimit(resetsAtSeconds: number): Response;
}

function events(list: Record<string, unknown>[], named: boolean, tail = ""): Response {
  const body = list.map((event) => `${named ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
  return new Response(body.join("") + tail, { headers: { "content-type": "text/event-stream" } });
}

/** An error in a shape that all four read. */
export function failure(status: number, message: string, more = {}, headers = {}): Response {
  const type = { 401: "authentication_error", 429: "rate_limit_error" }[status] ?? "api_error";
  return Response.json({ type: "error", error: { type, code: status, message, ...more } }, { status, headers });
}

const claude: Wire = {
  path: /^\/v1\/messages$/,
  answer(move, id) {
    const [name, input] = "write" in move
      ? ["Write", { file_path: move.write, content: move.content }]
      : ["Bash", { command: "shell" in move && move.shell }];
    const [content_block, delta] = "say" in move
      ? [{ type: "text", text: "" }, { type: "text_delta", text: move.say }]
      : [{ type: "tool_use", id, name, input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(input) }];
    const usage = { input_tokens: 100, output_tokens: 1 };
    const stop_reason = "say" in move ? "end_turn" : "tool_use";
    const message = {
      id: `msg_${id}`,
      type: "message",
      role: "assistant",
      model: "claude-opus-5-6",
      content: [],
      usage,
    };
    return events([
      { type: "message_start", message },
      { type: "content_block_start", index: 0, content_block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason }, usage: { output_tokens: 20 } },
      { type: "message_stop" },
    ], true);
  },
  usageLimit: (resetsAt) =>
    failure(429, "Usage limit reached", {}, {
      "anthropic-ratelimit-unified-status": "rejected",
      "anthropic-ratelimit-unified-reset": String(resetsAt),
      "anthropic-ratelimit-unified-representative-claim": "five_hour",
    }),
};

const codex: Wire = {
  path: /^\/v1\/responses$/,
  answer(move, id) {
    const cmd = "write" in move ? `printf %s '${move.content}' > ${move.write}` : "shell" in move && move.shell;
    const item = "say" in move
      ? { type: "message", role: "assistant", id, content: [{ type: "output_text", text: move.say }] }
      : { type: "function_call", call_id: id, name: "exec_command", arguments: JSON.stringify({ cmd }) };
    const usage = { input_tokens: 100, output_tokens: 20, total_tokens: 120 };
    return events([{ type: "response.output_item.done", item }, {
      type: "response.completed",
      response: { id, usage },
    }], true);
  },
  usageLimit: (resets_at) =>
    Response.json({ error: { type: "usage_limit_reached", plan_type: "plus", resets_at } }, { status: 429 }),
};

const opencode: Wire = {
  path: /^\/v1\/chat\/completions$/,
  answer(move, id) {
    const [name, input] = "write" in move
      ? ["write", { filePath: move.write, content: move.content }]
      : ["bash", { command: "shell" in move && move.shell, description: "A command" }];
    const call = { index: 0, id, type: "function", function: { name, arguments: JSON.stringify(input) } };
    const delta = "say" in move ? { content: move.say } : { tool_calls: [call] };
    const finish_reason = "say" in move ? "stop" : "tool_calls";
    const usage = { prompt_tokens: 100, completion_tokens: 20, total_tokens: 120 };
    const chunks = [{ id, choices: [{ index: 0, delta }] }, { id, choices: [{ delta: {}, finish_reason }], usage }];
    return events(chunks, false, "data: [DONE]\n\n");
  },
  usageLimit: () =>
    failure(429, "You exceeded your current quota", { type: "insufficient_quota", code: "insufficient_quota" }, {
      "retry-after-ms": "10",
    }),
};

const gemini: Wire = {
  path: /:streamGenerateContent$/,
  answer(move) {
    const functionCall = "write" in move
      ? { name: "write_file", args: { file_path: move.write, content: move.content } }
      : { name: "run_shell_command", args: { command: "shell" in move && move.shell } };
    const content = { role: "model", parts: ["say" in move ? { text: move.say } : { functionCall }] };
    const usageMetadata = { promptTokenCount: 100, candidatesTokenCount: 20, totalTokenCount: 120 };
    return events([{ candidates: [{ content, finishReason: "STOP" }], usageMetadata }], false);
  },
  usageLimit: () =>
    failure(429, "Quota exceeded", {
      status: "RESOURCE_EXHAUSTED",
      details: [{ "@type": "type.googleapis.com/google.rpc.QuotaFailure", violations: [{ quotaId: "PerDay" }] }],
    }),
};

/** Each provider's API. */
export const WIRES: Record<RealProvider, Wire> = { claude, codex, opencode, gemini };
