import type { Line } from "../command.ts";
import { type Column, table } from "../terminal/layout.ts";
import { drawGraph } from "./lanes.ts";

/** Steps as a table beside their graph. One that is too wide to draw lists what each step needs instead. */
export function graphTable<Step extends { id: string; dependsOn: string[] }>(
  steps: readonly Step[],
  columns: Column<Step>[],
): Line[] {
  const rows = drawGraph(steps).map(({ index, drawing }) => ({ step: steps[index]!, drawing }));
  const name: Column<typeof rows[number]> = { title: "STEP", cell: ({ step }) => step.id };
  return table(rows, [
    ...rows[0]?.drawing === undefined
      ? [name, { title: "NEEDS", cell: ({ step }) => step.dependsOn.join(", "), flexible: true } as typeof name]
      : [{ title: "", cell: ({ drawing }) => ({ text: drawing!, style: "dim" }) } as typeof name, name],
    ...columns.map((column): typeof name => ({ ...column, cell: ({ step }) => column.cell(step) })),
  ]);
}
