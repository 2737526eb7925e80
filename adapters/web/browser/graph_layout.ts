export const NODE = { width: 176, height: 56 };
const GAP = { x: 52, y: 16 };

interface Step {
  stepId: string;
  dependsOn: string[];
}

type Point = { x: number; y: number };

/** Each step stands one column right of the last step that it waits for. */
function columnsOf(steps: Step[]): Step[][] {
  const columns: Step[][] = [];
  const placed = new Set<string>();
  for (let rest = steps; rest.length > 0; rest = rest.filter(({ stepId }) => !placed.has(stepId))) {
    const column = rest.filter(({ dependsOn }) => dependsOn.every((id) => placed.has(id)));
    for (const { stepId } of column) placed.add(stepId);
    columns.push(column);
  }
  return columns;
}

function curve(from: Point, to: Point): string {
  const middle = (from.x + to.x) / 2;
  return `C${middle} ${from.y} ${middle} ${to.y} ${to.x} ${to.y}`;
}

/** An edge that skips a column stays in its source's row if that is free, and else runs in the gap below it. */
function edgePath(source: Point, target: Point, rows: Map<number, Point[]>): string {
  const from = { x: source.x + NODE.width, y: source.y + NODE.height / 2 };
  const to = { x: target.x, y: target.y + NODE.height / 2 };
  const isBlocked = rows.get(source.y)!.some(({ x }) => x > source.x && x < target.x);
  const y = isBlocked ? source.y + NODE.height + GAP.y / 2 : from.y;
  const detour = isBlocked ? curve(from, { x: from.x + GAP.x, y }) : "";
  return `M${from.x} ${from.y}${detour}H${to.x - GAP.x}${curve({ x: to.x - GAP.x, y }, to)}`;
}

/** Where a workflow's steps and the edges between them go. The graph has no cycle, as the API refuses one. */
export function layOut(steps: Step[]) {
  const places = new Map<string, Point>();
  const columns = columnsOf(steps);
  const tallest = Math.max(...columns.map(({ length }) => length));
  for (const [index, column] of columns.entries()) {
    const top = (tallest - column.length) >> 1;
    const pull = ({ dependsOn }: Step) =>
      dependsOn.reduce((sum, id) => sum + places.get(id)!.y, 0) / (dependsOn.length || 1);
    for (const [row, { stepId }] of column.toSorted((a, b) => pull(a) - pull(b)).entries()) {
      places.set(stepId, { x: index * (NODE.width + GAP.x), y: (top + row) * (NODE.height + GAP.y) });
    }
  }
  const rows = Map.groupBy(places.values(), ({ y }) => y);
  return {
    places,
    edges: steps.flatMap(({ stepId: to, dependsOn }) =>
      dependsOn.map((from) => ({ from, to, path: edgePath(places.get(from)!, places.get(to)!, rows) }))
    ),
    width: columns.length * (NODE.width + GAP.x) - GAP.x,
    height: tallest * (NODE.height + GAP.y) - GAP.y,
  };
}
