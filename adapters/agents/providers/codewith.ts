import { type Driver, flag } from "../provider.ts";
import { codex, execCommand } from "./codex.ts";

/** A fork of Codex with several sign-ins. */
export const codewith: Driver = {
  ...codex,
  command: (launch) => execCommand(launch, flag("--auth-profile", launch.settings.authProfile), []),
};
