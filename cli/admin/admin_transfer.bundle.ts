import type { TransferPlan, TransferProof } from "../../adapters/transfer/proof.ts";
import { proofPath, transfer as move, type TransferRequest } from "../../adapters/transfer/transfer.ts";
import { undoTransfer } from "../../adapters/transfer/undo.ts";
import { checkPrincipal } from "../../core/tenancy/mint.ts";
import type { Answer, Call, FlagValues, Line } from "../command.ts";
import { absolutePath } from "../paths.ts";
import { counted } from "../terminal/format.ts";
import { table } from "../terminal/layout.ts";
import { progressReporter } from "../terminal/progress.ts";
import { warn } from "../terminal/write.ts";
import { atMostOne, option, usage } from "../values.ts";
import { VERSION } from "../version.ts";
import type { TRANSFER_FLAGS } from "./commands.ts";

const present = (lines: (string | false | 0)[]): string[] => lines.filter((line) => typeof line === "string");

function findingLines({ entities, references, files, disposals }: TransferPlan): Line[] {
  const followed = references.source.reduce((sum, report) => sum + report.references, 0);
  return [
    ...table(Object.entries(entities), [
      { title: "TABLE", cell: ([name]) => name },
      { title: "SOURCE", cell: ([, { source }]) => String(source.rows) },
      { title: "DESTINATION", cell: ([, { destination }]) => String(destination?.rows ?? "-") },
      { title: "HASH", cell: ([, { source }]) => source.hash, flexible: true },
    ]),
    "",
    ...present([
      `Found no orphan among ${counted(followed, "reference")}.`,
      `Proved ${counted(files.filter((file) => file.present).length, "path")} on this machine, which a runner needs.`,
      disposals.length && `Recorded ${counted(disposals.length, "expired lease")}, which is not carried over.`,
    ]),
  ];
}

function arrivalLines({ arrival, machine, backup }: TransferProof, { activate }: TransferRequest, activated: number) {
  return present([
    `Pinned ${counted(arrival.pinnedLoops, "loop")} and ${counted(arrival.pinnedRoutes, "route")} to ${machine}.`,
    arrival.pinnedElsewhere && `Left ${counted(arrival.pinnedElsewhere, "loop")} pinned to other machines.`,
    arrival.unsureAlerts && `Failed ${counted(arrival.unsureAlerts, "alert")} that a crash caught being sent.`,
    activate
      ? `Activated ${counted(activated, "loop")}.`
      : `${counted(arrival.held, "loop")} and ${counted(arrival.heldItems, "item")} arrived held; ` +
        '"loops activate" on the server lets them go on.',
    `The source is fenced, and its verified backup is ${backup.path}`,
  ]);
}

async function undo(request: TransferRequest): Promise<Answer> {
  const { apply, activate, dataDir } = request;
  const undone = await undoTransfer(request);
  const { transferId, tenant, wasCommitted, activated } = undone;
  return {
    json: { ok: true, dryRun: !apply, outcome: apply ? "undone" : "previewed", ...undone },
    text: () =>
      present([
        wasCommitted
          ? `${apply ? "Suspended" : "Would suspend"} tenant ${tenant}. What it did since the transfer stays there.`
          : `Transfer ${transferId} never committed, so the source is as it was.`,
        apply ? `Lifted the fence of ${dataDir}.` : `Would lift the fence of ${dataDir}; add --apply to do it.`,
        apply && wasCommitted &&
        (activate ? `Activated ${counted(activated, "loop")}.` : 'Its loops are held; run "loops activate" there.'),
      ]),
  };
}

/** `loops admin transfer` */
export async function transfer({ plan, input }: Call<FlagValues<typeof TRANSFER_FLAGS>, "admin">): Promise<Answer> {
  if (!input.from || !input.tenant) {
    throw usage(`Missing --${input.from ? "tenant" : "from"}, which this command needs`);
  }
  atMostOne(input, "undo", "machine");
  const request: TransferRequest = {
    migratorDsn: plan.migratorDsn,
    dataDir: absolutePath(input.from),
    tenant: input.tenant,
    machine: option(input, "machine", checkPrincipal),
    apply: input.apply ?? false,
    activate: input.activate ?? false,
    version: VERSION,
    progress: progressReporter(),
  };
  if (input.undo) return undo(request);
  const result = await move(request);
  const { machine, destination: { tenant } } = result.proof;
  if (!result.hasRunnerKey) {
    const command = `loops admin key create --tenant ${tenant} --principal ${machine} --role worker`;
    warn(`The runner ${machine} has no key yet; make one with "${command}"`);
  }
  const common = { ok: true, dryRun: !request.apply, outcome: result.outcome };
  if (result.outcome === "previewed") {
    const last = `Nothing has changed. With --apply, this moves to tenant ${tenant}, pinned to the runner ${machine}.`;
    return { json: { ...common, ...result.proof }, text: () => [...findingLines(result.proof), last] };
  }
  const { proof, activated } = result;
  const path = proofPath(request.dataDir, proof.transferId);
  const verb = result.outcome === "recognised" ? "had already moved" : "moved";
  return {
    json: { ...common, proofPath: path, activated, ...proof },
    text: () => [
      ...findingLines(proof),
      `Transfer ${proof.transferId} ${verb} the store to tenant ${tenant}, with equal hashes on both sides.`,
      ...request.apply
        ? [...arrivalLines(proof, request, activated), `The proof is ${path}`]
        : ["Nothing has changed."],
    ],
  };
}
