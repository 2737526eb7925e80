import type { Benchmark, Figure } from "./measure.ts";

const SUFFIX = "_bench.ts";

function passes(figure: Figure): boolean {
  return "atMost" in figure ? figure.value <= figure.atMost : figure.value >= figure.atLeast;
}

function cells(figure: Figure): string[] {
  const { name, value, unit, detail = "" } = figure;
  const target = "atMost" in figure ? `<= ${figure.atMost}` : `>= ${figure.atLeast}`;
  return [name, `${Number(value.toPrecision(3))}${unit}`, target + unit, passes(figure) ? "pass" : "MISS", detail];
}

function printTable(rows: string[][]): void {
  const width = (column: number) => Math.max(...rows.map((row) => row[column]!.length));
  for (const row of rows) console.log(row.map((cell, column) => cell.padEnd(width(column))).join("  ").trimEnd());
}

const known = [...Deno.readDirSync(import.meta.dirname!)].filter(({ name }) => name.endsWith(SUFFIX))
  .map(({ name }) => name.slice(0, -SUFFIX.length)).sort();
const unknown = Deno.args.find((name) => !known.includes(name));
if (unknown !== undefined) {
  console.error(`Cannot run the benchmark "${unknown}": choose from ${known.join(", ")}`);
  Deno.exit(64);
}

const figures: Figure[] = [];
let broken = false;
for (const name of Deno.args.length > 0 ? Deno.args : known) {
  console.error(`Measuring ${name} (load average ${Deno.loadavg()[0]!.toFixed(1)})`);
  try {
    const benchmark: Benchmark = (await import(`./${name}${SUFFIX}`)).default;
    figures.push(...await benchmark());
  } catch (error) {
    broken = true;
    console.error(`Cannot measure ${name}:`, error);
  }
}
printTable([["FIGURE", "MEASURED", "TARGET", "RESULT", "DETAIL"], ...figures.map(cells)]);
Deno.exit(!broken && figures.every(passes) ? 0 : 1);
