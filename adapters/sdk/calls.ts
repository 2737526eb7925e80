import { OPERATIONS } from "./operations.generated.ts";
import type { OperationName } from "./request.ts";
import { createTransport, type Send, waitMsOf } from "./transport.ts";
import type { Input, MethodOptions, Output, RemoteOptions } from "./types.ts";

/** Short enough for a proxy in front of a server to leave the request alone. */
const FOLLOW_WAIT_MS = 20_000;

/** Performs any capability. */
export type Call = (name: OperationName, input: unknown, options?: MethodOptions) => Promise<unknown>;

/** One method for each capability, over a function that performs any of them. */
export function methodsOver(call: Call): Record<OperationName, (input?: unknown, options?: MethodOptions) => unknown> {
  const names = Object.keys(OPERATIONS) as OperationName[];
  const methods = names.map((
    name,
  ) => [name, (input: unknown = {}, options?: MethodOptions) => call(name, input, options)]);
  return Object.fromEntries(methods);
}

/** An aborted wait ends as it does in process: with the answer as it stands. */
async function wait(send: Send, name: OperationName, input: object, options?: MethodOptions): Promise<unknown> {
  try {
    if (!options?.signal?.aborted) return await send(name, input, options);
  } catch (error) {
    if (!options?.signal?.aborted) throw error;
  }
  // A worker drops this wait whenever it has news, and must not be held up by another request.
  return name === "awaitWork" || name === "awaitAlerts"
    ? { ready: false }
    : await send(name, { ...input, waitMs: 0 }, options);
}

async function follow(send: Send, run: { id: string; finishedAt?: string }, options?: MethodOptions): Promise<object> {
  while (run.finishedAt === undefined && !options?.signal?.aborted) {
    ({ run } = await wait(send, "getRun", { id: run.id, waitMs: FOLLOW_WAIT_MS }, options) as Output<"getRun">);
  }
  return run;
}

/** Creates the run and then follows it by id, so that no lost connection can start it twice. */
async function execute(send: Send, name: OperationName, input: object, options?: MethodOptions): Promise<object> {
  const started = await send(name, { ...input, wait: false }, options);
  if (name === "runNow") return { run: await follow(send, (started as Output<"runNow">).run, options) };
  const { workflowRun } = started as Output<"runWorkflow">;
  await follow(send, workflowRun, options);
  return { ...started, workflowRun: (await send("getWorkflowRun", { id: workflowRun.id }, options)).workflowRun };
}

/** Performs capabilities on a server. */
export function remoteCall(remote: RemoteOptions): Call {
  const send = createTransport(remote);
  return (name, input, options) => {
    const { mode, wait: follows = true } = Object(input) as Input<"runNow">;
    if (mode === "execute" && follows === true) return execute(send, name, input as object, options);
    return waitMsOf(input) > 0 ? wait(send, name, input as object, options) : send(name, input, options);
  };
}

/** An authority that is open for calls. */
export interface Backend {
  call: Call;
  close?(): Promise<void>;
}
