import { type Driver, flag } from "../provider.ts";
import { codex, execArguments } from "./codex.ts";

/** A fork of Codex with several sign-ins. */
export const codewith: Driver = {
  command: (launch) => ({ args: [...flag("--auth-profile", launch.settings.authProfile), ...execArguments(launch)] }),
  parser: codex.parser,
};
