import type { Cap, Usage } from "../../core/agents/outcome.ts";
import { lacksCost, priced } from "../../core/agents/price.ts";
import { rightsOf } from "../../core/agents/rights.ts";
import { type AgentSettings, providerFacts } from "../../core/agents/target.ts";
import { formatDuration, MINUTE_MS } from "../../core/schedules/duration.ts";
import type { ProcessOutcome } from "../process/run.ts";
import { classOf } from "./classify.ts";
import type { Fault } from "./provider.ts";
import { NO_USAGE, type Transcript } from "./transcript.ts";

/** More than any CLI makes within the bounds that it is given. */
const MAX_RETRIES = 10;
/** The first retry may follow the refresh of a token that had expired. */
const MAX_AUTH_RETRIES = 1;
const MAX_RETRY_DELAY_MS = 5 * MINUTE_MS;

/** Says how the usage is over the cap, if it is. */
export function overCap(
  usage: Usage | undefined,
  { provider, price }: AgentSettings,
  cap: Cap = {},
): string | undefined {
  if (!usage) return undefined;
  const { inputTokens, outputTokens, costUsd = 0 } = priced(usage, price);
  const tokens = inputTokens + outputTokens;
  if (tokens > (cap.tokens ?? Infinity)) return `Used ${tokens} tokens, over the run's cap of ${cap.tokens}`;
  // Claude's events show no cost either, but it keeps to the cap itself.
  if (cap.usd !== undefined && !providerFacts(provider).takesUsdCap && lacksCost(usage, price)) {
    return `${provider} reports no cost for this model, so a money budget needs its price (0/0 if it is free)`;
  }
  const dollars = (usd: number): string => `$${Number(usd.toFixed(6))}`;
  if (cap.usd !== undefined && costUsd > cap.usd) {
    return `Spent ${dollars(costUsd)}, over the run's cap of ${dollars(cap.usd)}`;
  }
}

/** Why a running agent must be stopped now, if it must. */
export function reasonToStop(transcript: Transcript, settings: AgentSettings, cap?: Cap): Fault | undefined {
  const { end, usage, turns, retries } = transcript;
  if (end) return undefined;
  // Whether this fork honours the permissions that it is given has never been checked.
  if (settings.provider === "aicopilot" && transcript.ranShell && !rightsOf(settings).unconfined) {
    return { class: "refused", message: "Stopped aicopilot, which ran a command although it was denied a shell" };
  }
  const excess = overCap(usage, settings, cap);
  if (excess) return { class: "cap_reached", message: excess };
  if (turns > (settings.maxTurns ?? Infinity)) {
    return { class: "cap_reached", message: `Reached the limit of ${settings.maxTurns} turns` };
  }
  if (!retries) return undefined;
  const { count, fault, delayMs = 0 } = retries;
  if (delayMs > MAX_RETRY_DELAY_MS) {
    return { ...fault, message: `${fault.message}, and the next try was ${formatDuration(Math.round(delayMs))} away` };
  }
  return count > (classOf(fault) === "auth" ? MAX_AUTH_RETRIES : MAX_RETRIES) ? fault : undefined;
}

/** Why a stream has no end. */
function unfinished(transcript: Transcript, process: ProcessOutcome, stderr: string): Fault {
  const { retries, lastCallRefused, firstRefusal, lastPlainLine } = transcript;
  if (process.ending !== "exited") return retries?.fault ?? { class: "incomplete", message: "Stopped before the end" };
  if (lastCallRefused && process.exitCode === 0) {
    return { class: "refused", message: `Gave up after a refused tool call: ${firstRefusal}` };
  }
  const how = process.signal ? `Ended by ${process.signal}` : `Exited with code ${process.exitCode}`;
  const said = stderr.trim() || lastPlainLine;
  const message = `${how} without a result${said && `: ${said}`}`;
  return { class: classOf({ message: said }) ?? "incomplete", message };
}

/** Why a run that has ended failed, if it did. */
export function faultOf(transcript: Transcript, process: ProcessOutcome, stderr: string): Fault | undefined {
  const { end, toolCalls, refusals, firstRefusal, text } = transcript;
  if (!end) return unfinished(transcript, process, stderr);
  if (end.fault) return { ...end.fault, message: end.fault.message || "Failed without saying why" };
  if (refusals > 0 && refusals === toolCalls) {
    return { class: "refused", message: `Every tool call was refused: ${firstRefusal}` };
  }
  if (!text.trim()) return { class: "empty", message: "Ended without an answer" };
}

/** The whole of what a run used, if that is known. `cutShort` says that a paid call may have been under way. */
export function totalOf(transcript: Transcript, { provider }: AgentSettings, cutShort: boolean): Usage | undefined {
  const { end, usage, answered } = transcript;
  if (end?.total) return end.total;
  if (end && usage) return usage;
  if (cutShort || usage || answered) return undefined;
  return providerFacts(provider).reportsCost ? { ...NO_USAGE, costUsd: 0 } : NO_USAGE;
}

/** What is worth knowing about a run that did not fail for it. */
export function warningsOf(transcript: Transcript, fault: Fault | undefined, process: ProcessOutcome): string[] {
  const { refusals, toolCalls, firstRefusal, skippedLines } = transcript;
  const warnings: string[] = [];
  if (refusals > 0 && fault?.class !== "refused") {
    warnings.push(`Refused ${refusals} of ${toolCalls} tool calls, first: ${firstRefusal}`);
  }
  if (skippedLines > 0) warnings.push(`Skipped events that were too long to read: ${skippedLines}`);
  if (!fault && process.exitCode) warnings.push(`Exited with code ${process.exitCode} after a complete answer`);
  return warnings;
}
