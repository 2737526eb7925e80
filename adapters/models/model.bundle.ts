import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import {
  APICallError,
  generateText,
  jsonSchema,
  type LanguageModelUsage,
  NoObjectGeneratedError,
  Output,
  RetryError,
} from "ai";
import * as z from "zod/mini";
import type { AgentOutcome, FailureClass, Usage } from "../../core/agents/outcome.ts";
import { messageOf } from "../../core/errors.ts";
import { MODEL_ANSWERS, type ModelTarget } from "../../core/goals/goal.ts";
import { scrubText, secretValues } from "../../core/output/scrub.ts";
import type { Ending } from "../worker/execute.ts";

const DEFAULT_BASE_URL = "https://openrouter.ai/api/v1";
const DEFAULT_MODEL = "openai/gpt-4o-mini";
const DEFAULT_MAX_TOKENS = 8192;

function usageOf(usage: LanguageModelUsage | undefined): Usage {
  const cost = usage?.raw?.cost;
  return {
    inputTokens: usage?.inputTokens ?? 0,
    outputTokens: usage?.outputTokens ?? 0,
    costUsd: typeof cost === "number" && cost >= 0 ? cost : undefined,
  };
}

function classOf(error: unknown): FailureClass {
  if (!APICallError.isInstance(error)) return "api_error";
  const { statusCode = 503 } = error;
  if (statusCode === 401 || statusCode === 403) return "auth";
  return statusCode === 429 ? "rate_limit" : statusCode >= 500 ? "provider_unavailable" : "api_error";
}

function failureOf(thrown: unknown, secrets: string[], usage?: LanguageModelUsage): AgentOutcome {
  const error = RetryError.isInstance(thrown) ? thrown.lastError : thrown;
  const message = `The goal's model failed: ${scrubText(messageOf(error), secrets)}`.replaceAll("\0", "").slice(0, 2000)
    .toWellFormed();
  return {
    failure: { class: classOf(error), message },
    total: usageOf(NoObjectGeneratedError.isInstance(error) ? error.usage : usage),
  };
}

/** Asks an OpenAI-compatible endpoint, which the job's environment names, for a plan or an audit. Never rejects. */
export async function callModel(
  target: ModelTarget,
  { env, signal, maxTokens = Infinity }: { env: Record<string, string>; signal: AbortSignal; maxTokens?: number },
): Promise<Ending> {
  const baseURL = env.LOOPS_GOAL_BASE_URL || env.OPENROUTER_BASE_URL;
  const apiKey = env.LOOPS_GOAL_API_KEY || env.OPENROUTER_API_KEY;
  if (!baseURL && !apiKey) {
    const error =
      "Cannot call the goal's model: set OPENROUTER_API_KEY or LOOPS_GOAL_BASE_URL, or give the goal a check command";
    return { ending: "not_started", error };
  }
  const provider = createOpenAICompatible({
    name: "goal",
    baseURL: baseURL || DEFAULT_BASE_URL,
    apiKey,
    supportsStructuredOutputs: true,
  });
  const verifier = target.phase === "validate" && env.LOOPS_GOAL_VERIFIER_MODEL;
  const secrets = secretValues(env);
  const timeout = AbortSignal.timeout(target.timeoutMs);
  let usage: LanguageModelUsage | undefined;
  try {
    const result = await generateText({
      model: provider(verifier || target.model || env.LOOPS_GOAL_MODEL || DEFAULT_MODEL),
      system: target.system,
      prompt: target.prompt,
      temperature: 0,
      maxOutputTokens: Math.ceil(Math.min(target.maxTokens ?? DEFAULT_MAX_TOKENS, maxTokens)),
      output: Output.object({
        name: target.phase,
        schema: jsonSchema(z.toJSONSchema(MODEL_ANSWERS[target.phase]()) as object),
      }),
      abortSignal: AbortSignal.any([signal, timeout]),
    });
    // Reading the output of an answer that was cut short throws, and its tokens are spent all the same.
    usage = result.usage;
    const answer = JSON.parse(
      JSON.stringify(result.output, (_key, value) => typeof value === "string" ? scrubText(value, secrets) : value),
    );
    return { ending: "exited", answer, agent: { total: usageOf(usage) } };
  } catch (error) {
    if (signal.aborted) return { ending: "aborted", agent: {} };
    if (timeout.aborted) return { ending: "timed_out", error: "The goal's model did not answer in time", agent: {} };
    return { ending: "exited", agent: failureOf(error, secrets, usage) };
  }
}
