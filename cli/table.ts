import { ADMIN_COMMANDS } from "./admin/commands.ts";
import { ALERT_COMMANDS } from "./alerts/commands.ts";
import { API_COMMANDS } from "./api/commands.ts";
import { BACKUP_COMMANDS } from "./backup/commands.ts";
import { BUDGET_COMMANDS } from "./budgets/commands.ts";
import type { Command, CommandGroup } from "./command.ts";
import { COMPLETION_COMMANDS } from "./completions/commands.ts";
import { DAEMON_COMMANDS } from "./daemon/commands.ts";
import { HEALTH_COMMANDS } from "./health/commands.ts";
import { LOOP_COMMANDS } from "./loops/commands.ts";
import { MCP_COMMANDS } from "./mcp/commands.ts";
import { RECEIPT_COMMANDS } from "./receipts/commands.ts";
import { ROUTE_COMMANDS } from "./routes/commands.ts";
import { RUNNER_COMMANDS } from "./runner/commands.ts";
import { RUN_COMMANDS } from "./runs/commands.ts";
import { SERVER_COMMANDS } from "./server/commands.ts";
import { SERVICE_COMMANDS } from "./service/commands.ts";
import { SYSTEM_COMMANDS } from "./system/commands.ts";
import { TEMPLATE_COMMANDS } from "./templates/commands.ts";
import { TRANSFER_COMMANDS } from "./transfer/commands.ts";
import { DASHBOARD_COMMANDS } from "./ui/commands.ts";
import { WORKFLOW_COMMANDS } from "./workflows/commands.ts";

/** Every feature area, in the order of the help page. */
export const GROUPS: readonly CommandGroup[] = [
  LOOP_COMMANDS,
  RUN_COMMANDS,
  DASHBOARD_COMMANDS,
  WORKFLOW_COMMANDS,
  ROUTE_COMMANDS,
  TEMPLATE_COMMANDS,
  HEALTH_COMMANDS,
  TRANSFER_COMMANDS,
  ALERT_COMMANDS,
  BUDGET_COMMANDS,
  RECEIPT_COMMANDS,
  DAEMON_COMMANDS,
  API_COMMANDS,
  MCP_COMMANDS,
  SERVER_COMMANDS,
  RUNNER_COMMANDS,
  ADMIN_COMMANDS,
  SERVICE_COMMANDS,
  SYSTEM_COMMANDS,
  BACKUP_COMMANDS,
  COMPLETION_COMMANDS,
];

/** Every command. */
export const COMMANDS: readonly Command[] = GROUPS.flatMap((group) => group.commands);

const spellings = ({ path, aliases = [] }: Command) => [path, ...aliases];

/** The command that these words name, by its path or an alias. */
export function commandAt(words: readonly string[]): Command | undefined {
  const path = words.join(" ");
  return COMMANDS.find((command) => spellings(command).includes(path));
}

/** The words that can follow these on the way to a command. */
export function wordsAfter(words: readonly string[]): string[] {
  const paths = COMMANDS.flatMap(spellings).map((path) => path.split(" "));
  const longer = paths.filter((path) => path.length > words.length && words.every((word, at) => word === path[at]));
  return [...new Set(longer.map((path) => path[words.length]!))];
}
