import { type Input, type Loop, LoopsClient, type Output, type Run } from "../../sdk/sdk.ts";
import { ambientPlan } from "./ambient.ts";
import { type Removed, removed } from "./removed.ts";

const REPLACEMENTS = {
  doctor: '"loops doctor"',
  health: '"loops health"',
  healthScan: '"loops health scan"',
  exportBundle: '"loops export"',
  planImport: '"loops import"',
  importBundle: '"loops import --apply"',
  planSelfHostedMigration: '"loops admin transfer"',
} as const;

type Receipt = Output<"getReceipt">["receipt"];

/** The client of Loops 0.4. Each method is one call of the current client. */
export interface LegacyClient
  extends
    Record<"get" | "pause" | "resume" | "stop" | "archive" | "unarchive", (idOrName: string) => Promise<Loop>>,
    Record<"setLabels" | "addLabels" | "removeLabels", (idOrName: string, labels: string[]) => Promise<Loop>>,
    Record<keyof typeof REPLACEMENTS, Removed> {
  create(input: Input<"createLoop">): Promise<Loop>;
  list(filter?: Input<"listLoops">): Promise<Loop[]>;
  delete(idOrName: string): Promise<boolean>;
  runs(idOrName?: string, filter?: Input<"listRuns">): Promise<Run[]>;
  runNow(idOrName: string): Promise<Run>;
  tick(): Promise<Output<"tick">>;
  goal(idOrName: string): Promise<Output<"getGoal">>;
  writeReceipt(input: Input<"writeReceipt">): Promise<Receipt>;
  receipt(runId: string): Promise<Receipt>;
  receipts(filter?: Input<"listReceipts">): Promise<Receipt[]>;
  close(): Promise<void>;
}

/** The client that the environment selects. */
export function ambientClient(): LoopsClient {
  return ambientPlan().kind === "remote_client" ? LoopsClient.remote() : LoopsClient.embedded();
}

/** @deprecated Use `LoopsClient.embedded()` or `LoopsClient.remote()`. */
export function loops(options: { store?: never; runnerId?: string } = {}): LegacyClient {
  if (options.store) removed("the store option", "LoopsClient.embedded({ dataDir })")();
  const client = ambientClient();
  const byId = (call: (input: { id: string }) => Promise<{ loop: Loop }>) => async (id: string) =>
    (await call({ id })).loop;
  const labelling = (mode: "set" | "add" | "remove") => async (id: string, labels: string[]) =>
    (await client.labelLoop({ id, mode, labels })).loop;
  const get = byId(client.getLoop);
  const ended = Object.entries(REPLACEMENTS).map(([name, replacement]) => [name, removed(name, replacement)]);
  return {
    ...Object.fromEntries(ended) as Record<keyof typeof REPLACEMENTS, Removed>,
    get,
    pause: byId(client.pauseLoop),
    resume: byId(client.resumeLoop),
    stop: byId(client.stopLoop),
    archive: byId(client.archiveLoop),
    unarchive: byId(client.unarchiveLoop),
    setLabels: labelling("set"),
    addLabels: labelling("add"),
    removeLabels: labelling("remove"),
    create: async (input) => (await client.createLoop(input)).loop,
    list: async (filter) => (await client.listLoops(filter)).loops,
    delete: async (id) => (await client.deleteLoop({ id })).deleted,
    runs: async (id, filter) => (await client.listRuns({ ...filter, ...id && { loopId: (await get(id)).id } })).runs,
    runNow: async (id) => (await client.runNow({ id, mode: "execute" })).run,
    tick: () => client.tick(),
    goal: (id) => client.getGoal({ id }),
    writeReceipt: async (input) => (await client.writeReceipt(input)).receipt,
    receipt: async (runId) => (await client.getReceipt({ runId })).receipt,
    receipts: async (filter) => (await client.listReceipts(filter)).receipts,
    close: client.close,
  };
}
