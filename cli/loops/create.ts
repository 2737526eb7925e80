import { statOf } from "../../adapters/embedded/check_target.ts";
import { definitionSchema, newLoop } from "../../core/loops/create.ts";
import { validate } from "../../core/validate.ts";
import type { Answer, Call } from "../command.ts";
import { warnIfNoDaemon } from "../connect.ts";
import { definitionOf, type LoopOptions, originOf } from "./definition.ts";
import { changed } from "./summary.ts";

/** `loops create command` */
export async function create(call: Call<LoopOptions & { name: string; preflight?: boolean }>): Promise<Answer> {
  const { name, preflight } = call.input;
  const definition = definitionOf(name, call.input, originOf(call));
  // A definition that will be refused must not create the data directory, so the first one is rehearsed.
  if (call.plan.kind === "embedded_client" && !statOf(call.plan.dataDir)) {
    newLoop(await validate(definitionSchema(), definition), Date.now());
  }
  const connection = await call.connect();
  const { loop } = await connection.app.createLoop({ ...definition, preflight });
  warnIfNoDaemon(connection);
  return {
    ...changed("Created", loop),
    json: preflight
      ? { loop, preflight: { command: loop.target.type === "command" ? loop.target.command : undefined } }
      : loop,
  };
}
