import type { AgentOutcome, Cap, Usage } from "../../core/agents/outcome.ts";
import { priced } from "../../core/agents/price.ts";
import { rightsOf, usesWorktree } from "../../core/agents/rights.ts";
import { type AgentSettings, checkAgent, providerFacts, sessionContract } from "../../core/agents/target.ts";
import { messageOf, quote } from "../../core/errors.ts";
import { compact } from "../../core/fields.ts";
import { scrubText, secretValues } from "../../core/output/scrub.ts";
import type { ProcessOutcome } from "../process/run.ts";
import { classOf, resetIn } from "./classify.ts";
import { DRIVERS } from "./drivers.ts";
import { readPrompt } from "./prompt.ts";
import type { Fault } from "./provider.ts";
import { EventStream, type StreamItem } from "./stream.ts";
import { Transcript } from "./transcript.ts";
import { faultOf, overCap, reasonToStop, totalOf, warningsOf } from "./verdict.ts";
import { openWorktree, sourceDirectory, withoutRepository, type Worktree, type WorktreeRequest } from "./worktree.ts";

const STDERR_KEPT_LENGTH = 20_000;
const STDERR_SHOWN_LENGTH = 2000;
const LATEST_RESET_MS = 2 ** 47;

/** The agent's process. `bytes` need to be valid only during the call. */
export interface AgentCommand {
  argv: string[];
  cwd?: string;
  env: Record<string, string>;
  stdin?: Uint8Array;
  onStdout?(bytes: Uint8Array): void;
  onStderr?(bytes: Uint8Array): void;
  signal?: AbortSignal;
}

/** One run of an agent. `env` already has its account applied. */
export interface AgentJob extends WorktreeRequest {
  settings: AgentSettings;
  promptSuffix?: string;
  /** To scrub, besides those in `env`. */
  secrets?: string[];
  cap?: Cap;
  /** Starts the process, and applies the time limits, cancellation and capture. */
  run(command: AgentCommand): Promise<ProcessOutcome>;
  /** Hears the running sum each time that it changes. */
  onUsage(usage: Usage): void;
}

/** How a run ended. If the process `exited`, the run succeeded exactly when there is no `agent.failure`. */
export interface AgentResult {
  process: ProcessOutcome;
  agent: AgentOutcome;
}

/** What was seen of an agent's process. `stop` is why Loops ended it. */
interface Observation {
  process: ProcessOutcome;
  transcript: Transcript;
  stderr: string;
  stop?: Fault;
}

/** Runs an agent and reads its outcome from its events. Never rejects. */
export async function executeAgent(job: AgentJob): Promise<AgentResult> {
  const { settings } = job;
  const warnings: string[] = [];
  let worktree: Worktree | undefined;
  let seen: Observation;
  try {
    checkAgent(settings);
    const source = sourceDirectory(settings);
    const prompt = [await readPrompt(settings, source), job.promptSuffix].filter(Boolean).join("\n\n");
    worktree = await worktreeFor(job, warnings);
    seen = await launch(worktree ? { ...job, env: withoutRepository(job.env) } : job, worktree?.cwd ?? source, prompt);
  } catch (error) {
    const process = { ending: "not_started", error: scrubText(messageOf(error), secretValues(job.env)) } as const;
    seen = { process, transcript: new Transcript(), stderr: "" };
  }
  const left = worktree && { path: worktree.path, branch: worktree.branch, kept: await tidy(worktree, warnings) };
  return { process: seen.process, agent: compact({ ...outcomeOf(job, seen, warnings), worktree: left }) };
}

/** Runs a goal's check in the worktree that its agent works in. */
export async function runInWorktree(
  request: WorktreeRequest,
  argv: string[],
  run: AgentJob["run"],
): Promise<ProcessOutcome> {
  const worktree = await worktreeFor(request, []);
  if (!worktree) return await run({ argv, env: request.env });
  const { cwd } = worktree;
  const outcome = await run({ argv, cwd, env: { ...withoutRepository(request.env), PWD: cwd } });
  await tidy(worktree, []);
  return outcome;
}

async function worktreeFor(job: WorktreeRequest, warnings: string[]): Promise<Worktree | undefined> {
  try {
    const worktree = usesWorktree(job.settings) ? await openWorktree(job) : undefined;
    if (worktree?.warning) warnings.push(worktree.warning);
    return worktree;
  } catch (error) {
    if (job.settings.worktree?.mode === "required") throw error;
    warnings.push(`Ran without a worktree. ${messageOf(error)}`);
  }
}

/** Says whether the worktree is still there. */
async function tidy(worktree: Worktree, warnings: string[]): Promise<boolean> {
  try {
    return !await worktree.removeIfUnused();
  } catch (error) {
    warnings.push(`Cannot tidy the worktree ${quote(worktree.path)}: ${messageOf(error)}`);
    return await Deno.lstat(worktree.path).then(() => true, () => false);
  }
}

async function launch(job: AgentJob, cwd: string, prompt: string): Promise<Observation> {
  const { settings, cap } = job;
  let scratch: string | undefined;
  const writeFile = (name: string, content: string): string => {
    const path = `${scratch ??= Deno.makeTempDirSync({ prefix: "loops-agent-" })}/${name}`;
    Deno.writeTextFileSync(path, content);
    return path;
  };
  try {
    const rights = rightsOf(settings);
    const { args, env } = DRIVERS[settings.provider].command({ settings, rights, cwd, cap, env: job.env, writeFile });
    const contract = sessionContract(settings);
    return await observe(job, {
      argv: [providerFacts(settings.provider).program, ...args],
      cwd,
      env: { ...job.env, ...env, PWD: cwd, ...contract && { LOOPS_AGENT_SESSION_CONTRACT: JSON.stringify(contract) } },
      stdin: new TextEncoder().encode(prompt),
    });
  } finally {
    // An agent with full access may have removed the directory itself.
    if (scratch) await Deno.remove(scratch, { recursive: true }).catch(() => {});
  }
}

async function observe(job: AgentJob, command: AgentCommand): Promise<Observation> {
  const { settings } = job;
  const stream = new EventStream(settings.provider);
  const log = new EventStream(settings.provider, "stderr");
  const transcript = new Transcript();
  const stopper = new AbortController();
  const decoder = new TextDecoder();
  let stderr = "";
  let stop: Fault | undefined;
  const take = (items: StreamItem[]): void => {
    const before = transcript.usage;
    for (const item of items) transcript.add(item);
    if (transcript.usage && transcript.usage !== before) job.onUsage(storable(transcript.usage, job));
  };
  const process = await job.run({
    ...command,
    signal: stopper.signal,
    onStdout(bytes) {
      take(stream.push(bytes));
      stop ??= reasonToStop(transcript, settings, job.cap);
      if (stop) stopper.abort();
    },
    onStderr(bytes) {
      take(log.push(bytes));
      stderr = (stderr + decoder.decode(bytes, { stream: true })).slice(-STDERR_KEPT_LENGTH);
    },
  });
  take([...stream.end(), ...log.end()]);
  // An agent that finished before a cap's stop reached it keeps its answer.
  const finished = transcript.end && !transcript.end.fault && stop?.class !== "refused";
  return { process: ownStop(process, stop), transcript, stderr, stop: finished ? undefined : stop };
}

/** To the worker, `aborted` means a cancellation. */
function ownStop(process: ProcessOutcome, stop: Fault | undefined): ProcessOutcome {
  return stop && process.ending === "aborted" ? { ...process, ending: "exited" } : process;
}

function storable(usage: Usage, { settings }: AgentJob): Usage {
  const { inputTokens, outputTokens, costUsd } = priced(usage, settings.price);
  return compact({
    inputTokens: Math.min(inputTokens, 1e12),
    outputTokens: Math.min(outputTokens, 1e12),
    costUsd: costUsd && Math.min(costUsd, 1e9),
  });
}

function outcomeOf(job: AgentJob, { process, transcript, stderr, stop }: Observation, notes: string[]): AgentOutcome {
  const secrets = [...secretValues(job.env), ...job.secrets ?? []];
  const clean = (text: string, maxLength: number): string =>
    scrubText(text.replaceAll("\0", ""), secrets).slice(0, maxLength).toWellFormed();
  // deno-lint-ignore no-control-regex
  const said = clean(stderr.replace(/\x1b\[[\d;]*m/g, ""), Infinity).slice(-STDERR_SHOWN_LENGTH);
  // A cancel that came while the worktree was being made finds no process, and so has no exit status.
  const forestalled = process.ending === "aborted" && process.exitCode === undefined && !process.signal;
  const started = process.ending !== "not_started" && !forestalled;
  const fault = started ? stop ?? faultOf(transcript, process, said) : undefined;
  const kind = fault && (classOf(fault) ?? "api_error");
  const resetsAt = kind === "usage_limit"
    ? transcript.resetsAt ?? resetIn(fault!.message, Date.now(), job.env.TZ)
    : undefined;
  const wasRejected = transcript.end?.fault ?? transcript.retries ?? (process.ending === "exited" && process.exitCode);
  const total = totalOf(transcript, job.settings, started && !wasRejected);
  const excess = fault ? undefined : overCap(total, job.settings, job.cap);
  const warnings = [...notes, ...warningsOf(transcript, fault, process), ...excess ? [excess] : []];
  return {
    failure: fault && compact({
      class: kind!,
      message: clean(fault.message, 20_000),
      resetsAt: resetsAt && Math.min(resetsAt, LATEST_RESET_MS),
    }),
    total: total && storable(total, job),
    finalText: clean(transcript.text, 65_536) || undefined,
    sessionId: transcript.sessionId && clean(transcript.sessionId, 200),
    warnings: warnings.length > 0 ? warnings.map((warning) => clean(warning, 1000)) : undefined,
  };
}
