import { statOf } from "../../adapters/process/stat.ts";
import { providerFacts } from "../../core/agents/providers.ts";
import type { LoopsApplication } from "../../core/application.ts";
import { definitionSchema, newLoop } from "../../core/loops/create.ts";
import type { ProcessTarget } from "../../core/loops/target.ts";
import type { LoopView } from "../../core/loops/view.ts";
import { validate } from "../../core/validate.ts";
import type { Answer, Call } from "../command.ts";
import { warnIfNoWorker } from "../connect.ts";
import { report } from "../terminal/write.ts";
import { definitionOf, type LoopOptions, originOf } from "./definition.ts";
import { changed } from "./summary.ts";
import type { Kind } from "./target.ts";

/** What `--preflight` found able to start. */
function preflightOf(target: ProcessTarget) {
  const command = target.type === "command" ? target.command : providerFacts(target.provider).program;
  const tool = target.account?.tool ?? (target.account && target.type === "agent" ? target.provider : undefined);
  return { command, accountProfile: target.account?.profile, accountTool: tool };
}

async function checked(app: LoopsApplication, { target }: LoopView) {
  if (target.type !== "workflow") return preflightOf(target);
  const { workflow } = await app.getWorkflow({ id: target.workflowId });
  return workflow.steps.flatMap(({ id, target, account }) =>
    target.type === "approval"
      ? []
      : [{ workflowStepId: id, ...preflightOf({ ...target, account: account ?? target.account }) }]
  );
}

/** `loops create command`, `agent` and `workflow` */
export async function create(
  call: Call<LoopOptions & { name: string; preflight?: boolean }>,
  kind: Kind,
): Promise<Answer> {
  const { name, preflight } = call.input;
  const definition = definitionOf(name, call.input, originOf(call), kind);
  // A definition that will be refused must not create the data directory, so the first one is rehearsed.
  if (call.plan.kind === "embedded_client" && !statOf(call.plan.dataDir)) {
    newLoop(await validate(definitionSchema(), definition), Date.now());
  }
  const connection = await call.connect();
  const { loop, notes } = await connection.app.createLoop({ ...definition, preflight });
  await warnIfNoWorker(connection, loop.id);
  if (call.json) notes?.forEach((note) => report(`note: ${note}`));
  return {
    ...changed("Created", loop, notes),
    json: preflight ? { loop, preflight: await checked(connection.app, loop) } : loop,
  };
}
