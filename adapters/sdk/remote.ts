import type { LoopsApplication } from "../../core/application.ts";
import { methodsOver, remoteCall } from "./calls.ts";
import type { RemoteOptions } from "./types.ts";

export type { RemoteOptions };

/** The application on a server. It connects on each call, holds nothing open, and loads no capability. */
export function connectRemote(options: RemoteOptions): LoopsApplication {
  return methodsOver(remoteCall(options)) as LoopsApplication;
}
