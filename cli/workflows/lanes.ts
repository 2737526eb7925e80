import { indexSteps, orderSteps } from "../../core/workflows/graph.ts";

/** A graph that needs more lanes than this is too tangled to follow by eye. */
const MAX_LANES = 12;

/** One step of a drawn graph. */
export interface Row {
  index: number;
  /** Unset if the graph is too wide to draw. */
  drawing?: string;
}

/** The glyph for a lane that the row's horizontal line ends on or runs through. */
function joint(goesOn: boolean, left: boolean, right: boolean): string {
  if (left && right) return goesOn ? "┼" : "┴";
  return right ? (goesOn ? "├" : "╰") : goesOn ? "┤" : "╯";
}

/**
 * Draws steps in the order that they run, one a row. Each step has a lane that goes down to the last step that needs
 * it, and a row's line joins the lanes of all that it needs.
 */
export function drawGraph(steps: readonly { id: string; dependsOn: string[] }[]): Row[] {
  const { needs } = indexSteps(steps);
  const { order } = orderSteps(needs) as { order: number[] };
  const lastUser = new Map(order.flatMap((index) => needs[index]!.map((needed) => [needed, index])));
  const lanes: (number | undefined)[] = [];
  const rows: Row[] = [];
  for (const index of order) {
    const joined = new Set(needs[index]!.map((needed) => lanes.indexOf(needed)));
    for (const lane of joined) if (lastUser.get(lanes[lane]!) === index) lanes[lane] = undefined;
    const freed = [...joined].filter((lane) => lanes[lane] === undefined);
    const own = freed.length > 0 ? Math.min(...freed) : [...lanes, undefined].indexOf(undefined);
    if (own >= MAX_LANES) return order.map((index) => ({ index }));
    lanes[own] = lastUser.has(index) ? index : undefined;
    const [from, to] = [Math.min(own, ...joined), Math.max(own, ...joined)];
    const glyphs = lanes.map((holder, lane) => {
      const across = lane >= from && lane < to ? "─" : " ";
      if (lane === own) return (joined.size > 0 ? "●" : "○") + across;
      if (joined.has(lane)) return joint(holder !== undefined, lane > from, lane < to) + across;
      return (holder === undefined ? across : "│") + across;
    });
    rows.push({ index, drawing: glyphs.join("").trimEnd() });
  }
  return rows;
}
