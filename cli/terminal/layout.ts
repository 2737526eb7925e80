import type { Line, Span } from "../command.ts";
import { displayWidth, printable, truncate } from "./text.ts";

const GAP = 2;
const MIN_FLEXIBLE_WIDTH = 8;

/** One column of a table. */
export interface Column<Row> {
  title: string;
  cell(row: Row): string | Span;
  /** May be cut so that the table fits the terminal. */
  flexible?: boolean;
}

function terminalColumns(): number {
  return (Deno.stdout.isTerminal() && Deno.consoleSize().columns) || Infinity;
}

/** Aligns rows under their titles. Off a terminal nothing is cut. */
export function table<Row>(rows: Row[], columns: Column<Row>[], maxWidth = terminalColumns()): Line[] {
  const toSpan = (cell: string | Span): Span =>
    typeof cell === "string" ? { text: printable(cell) } : { ...cell, text: printable(cell.text) };
  const grid: Span[][] = [
    columns.map(({ title }) => ({ text: title, style: "bold" })),
    ...rows.map((row) => columns.map(({ cell }) => toSpan(cell(row)))),
  ];
  const widths = columns.map((_, at) => grid.reduce((most, row) => Math.max(most, displayWidth(row[at]!.text)), 0));
  for (let excess = widths.reduce((sum, width) => sum + width + GAP, -GAP) - maxWidth; excess > 0; excess--) {
    const spare = widths.map((width, at) => columns[at]!.flexible ? width - MIN_FLEXIBLE_WIDTH : 0);
    if (Math.max(...spare) <= 0) break;
    widths[spare.indexOf(Math.max(...spare))]!--;
  }
  return grid.map((row) =>
    row.flatMap((span, at) => {
      const text = truncate(span.text, widths[at]!);
      return [{ ...span, text }, at === row.length - 1 ? "" : " ".repeat(widths[at]! - displayWidth(text) + GAP)];
    })
  );
}

/** Aligns values after their names, leaving out those that are unset or empty. */
export function fields(values: Record<string, string | number | Span | false | undefined>): Line[] {
  const shown = Object.entries(values).filter(([, value]) => value || value === 0);
  const width = Math.max(...shown.map(([name]) => name.length)) + GAP;
  return shown.map(([name, value]) => [
    { text: name.padEnd(width), style: "dim" },
    typeof value === "object" ? value : String(value),
  ]);
}
