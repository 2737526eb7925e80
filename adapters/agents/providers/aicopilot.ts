import type { Driver } from "../provider.ts";
import { opencode, runCommand } from "./opencode.ts";

/** A fork of opencode. It does not document whether it renamed the variables, so it gets both names. */
export const aicopilot: Driver = {
  command: (launch) => runCommand(launch, "--dangerously-skip-permissions", ["OPENCODE", "AICOPILOT"]),
  parser: opencode.parser,
};
