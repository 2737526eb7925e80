import type { Named, Plan } from "../../adapters/bundles/plan.ts";
import { type Section, SECTIONS } from "../../core/bundles/sections.ts";
import { ACTIONS, isRefused, stagedCount } from "../../core/bundles/verdicts.ts";
import type { OutputOf } from "../../core/capabilities.ts";
import { quote } from "../../core/errors.ts";
import type { Line } from "../command.ts";
import { counted } from "../terminal/format.ts";
import { table } from "../terminal/layout.ts";

const NAMES_SHOWN = 20;
const NAMES: Record<string, string> = { parts: "steps and turns", output: "pieces of output", deliveries: "alerts" };

/** A section in words. */
export function sectionName(section: string): string {
  return NAMES[section] ?? section.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
}

/** A run shares its name with the others of its loop. */
function nameOf({ resource, id, name }: Named): string {
  const kind = sectionName(resource);
  return name === undefined
    ? `${kind} ${id}`
    : resource === "run"
    ? `run ${id} of ${quote(name)}`
    : `${kind} ${quote(name)}`;
}

function tallyTable(plan: Plan): Line[] {
  const sections = SECTIONS.filter((section) => plan.count(ACTIONS, section) > 0);
  return sections.length === 0 ? ["The file holds no rows."] : table(sections, [
    { title: "ROWS", cell: sectionName },
    ...ACTIONS.filter((action) => plan.count([action]) > 0).map((action) => ({
      title: action.toUpperCase(),
      cell: (section: Section) => String(plan.count([action], section)),
    })),
  ]);
}

function changeLines({ changes }: Plan): Line[] {
  return changes.flatMap(({ change, count, rows }) => {
    const more = count > NAMES_SHOWN ? `, and ${count - NAMES_SHOWN} more` : "";
    return [`  ${change}`, [{ text: `    ${rows.slice(0, NAMES_SHOWN).map(nameOf).join(", ")}${more}`, style: "dim" }]];
  });
}

function ending(plan: Plan, arrival: OutputOf<"commitImport"> | undefined): Line[] {
  const rows = stagedCount(plan.tally);
  if (!arrival && plan.refused > 0) {
    return ["Nothing was changed. --apply refuses this file, unless --partial is given too."];
  }
  if (rows === 0) return ["Nothing new to import."];
  if (!arrival) return [`Would import ${counted(rows, "row")}. Nothing was changed: add --apply to do it.`];
  const { held, active, heldItems } = arrival;
  const waiting = [...held ? [counted(held, "loop")] : [], ...heldItems ? [counted(heldItems, "work item")] : []];
  return [
    `Imported ${counted(rows, "row")}.${active > 0 ? ` Activated ${counted(active, "loop")}.` : ""}`,
    ...waiting.length > 0
      ? [
        `Held, so that nothing runs twice: ${
          waiting.join(" and ")
        }. Stop the old scheduler, then run "loops activate".`,
      ]
      : [],
  ];
}

/** What an import did or would do, for people. */
export function reportOf(
  plan: Plan,
  warnings: string[],
  arrival?: OutputOf<"commitImport">,
  backupPath?: string,
): Line[] {
  const refused = plan.rows.filter(isRefused).map((row) => `  ${row.action}: ${nameOf(row)}: ${row.reason}`);
  if (plan.refused > refused.length) refused.push(`  and ${plan.refused - refused.length} more`);
  const part = (title: string, lines: Line[]): Line[] =>
    lines.length > 0 ? ["", [{ text: title, style: "bold" }], ...lines] : [];
  return [
    ...tallyTable(plan),
    ...part("Changes", changeLines(plan)),
    ...part("Not taken", refused),
    ...part("Notes", warnings.map((warning) => `  ${warning}`)),
    "",
    ...backupPath ? [`The store as it was is kept as ${backupPath}`] : [],
    ...ending(plan, arrival),
  ];
}
