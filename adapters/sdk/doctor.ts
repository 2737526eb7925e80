import type { LoopsApplication } from "../../core/application.ts";
import { messageOf } from "../../core/errors.ts";
import type { Check } from "../embedded/doctor.ts";

/** Checks that a server answers, takes the key and has a runner. */
export async function diagnoseRemote(app: LoopsApplication): Promise<Check[]> {
  try {
    const online = (await app.listRunners({})).runners.filter((runner) => runner.online).length;
    return [
      { id: "server", status: "ok", message: "The server answers, and takes the key" },
      online > 0
        ? { id: "runners", status: "ok", message: "Runners are online", detail: String(online) }
        : { id: "runners", status: "warn", message: 'No runner is online; start one with "loops runner"' },
    ];
  } catch (error) {
    return [{ id: "server", status: "fail", message: "The server cannot be used", detail: messageOf(error) }];
  }
}
