import * as z from "zod/mini";
import { integer, list, text } from "../fields.ts";

/** Why an agent's run failed, as read from its event stream. */
export const FAILURE_CLASSES = [
  "auth",
  "rate_limit",
  "usage_limit",
  "provider_unavailable",
  "api_error",
  "refused",
  "empty",
  "cap_reached",
  "incomplete",
] as const;

export type FailureClass = typeof FAILURE_CLASSES[number];

/** What a run used. Input counts cached tokens too; `costUsd` is unset where the provider names no cost. */
export const usageSchema = () =>
  z.strictObject({
    inputTokens: integer(0, 1e12),
    outputTokens: integer(0, 1e12),
    costUsd: z.optional(z.number().check(z.gte(0), z.lte(1e9))),
  });

export type Usage = z.output<ReturnType<typeof usageSchema>>;

/** What a worker read from an agent's stream, however its process ended. */
export const agentOutcomeSchema = () =>
  z.strictObject({
    /** Unset for a success. */
    failure: z.optional(z.strictObject({
      class: z.enum(FAILURE_CLASSES),
      message: text(20_000),
      /** When a usage limit ends, in epoch milliseconds, if the provider said. */
      resetsAt: z.optional(integer(0, 2 ** 47)),
    })),
    /** The provider's own total. Unset if the stream ended before giving one. */
    total: z.optional(usageSchema()),
    finalText: z.optional(text(65_536)),
    sessionId: z.optional(text(200)),
    warnings: z.optional(list(text(1000), 20)),
    /** Set if a worktree was made; `kept` if it still exists because it holds work. */
    worktree: z.optional(z.strictObject({ path: text(4096), branch: text(400), kept: z.boolean() })),
  });

export type AgentOutcome = z.output<ReturnType<typeof agentOutcomeSchema>>;

/** The most that one run may use. */
export const capSchema = () => z.strictObject({ usd: z.optional(z.number()), tokens: z.optional(z.number()) });

export type Cap = z.output<ReturnType<typeof capSchema>>;
