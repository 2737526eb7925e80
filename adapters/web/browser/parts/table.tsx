import type { ComponentChildren as Children } from "preact";
import { grouped } from "../../../../core/budgets/budget.ts";
import { capitalized } from "../format.ts";
import { linkWith } from "../route.ts";

export interface Column<Row> {
  title: string;
  cell(row: Row): Children;
  /** `number` aligns right, `grow` takes the spare width, and `minor` is left out on a phone. */
  class?: string;
}

export function Table<Row extends { id: string }>({ rows, columns }: { rows: Row[]; columns: Column<Row>[] }) {
  return (
    <div class="table">
      <table>
        <thead>
          <tr>
            {columns.map((column) => <th key={column.title} scope="col" class={column.class}>{column.title}</th>)}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={row.id}>
              {columns.map((column) => <td key={column.title} class={column.class}>{column.cell(row)}</td>)}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

interface TabsProps<T> {
  /** The key in the address's query. */
  name: string;
  choices: readonly T[];
  current?: T;
  /** The label of the choice that has no value. */
  all?: string;
  counts?: Record<string, number>;
}

/** Links that each set one filter and go back to the first page. */
export function Tabs<T extends string>({ name, choices, current, all, counts }: TabsProps<T>) {
  const total = counts && Object.values(counts).reduce((a, b) => a + b);
  return (
    <nav class="tabs" aria-label={capitalized(name)}>
      {[...all ? [undefined] : [], ...choices].map((choice) => {
        const count = choice ? counts?.[choice] : total;
        return (
          <a key={choice} href={linkWith({ [name]: choice, offset: 0, before: "" })} aria-current={choice === current}>
            {choice ? capitalized(choice) : all}
            {count !== undefined && (
              <span class={choice === "failing" && count ? "count bad" : "count"}>{grouped(count)}</span>
            )}
          </a>
        );
      })}
    </nav>
  );
}

/** Two links between pages, each dead where it has no address. */
export function PageLinks({ back, next, children }: { back: [string, string?]; next?: string; children?: Children }) {
  if (!back[1] && !next) return null;
  return (
    <nav class="pager" aria-label="Pages">
      <span class="muted">{children}</span>
      <a class="button" href={back[1]}>{back[0]}</a>
      <a class="button" href={next}>Next</a>
    </nav>
  );
}

/** Pages by offset. Without `total`, a full page is taken to have another after it. */
export function Pager(
  { offset, limit, shown, total }: { offset: number; limit: number; shown: number; total?: number },
) {
  const more = total === undefined ? shown === limit : offset + shown < total;
  return (
    <PageLinks
      back={["Previous", offset > 0 ? linkWith({ offset: Math.max(0, offset - limit) }) : undefined]}
      next={more ? linkWith({ offset: offset + limit }) : undefined}
    >
      {shown > 0 && `${grouped(offset + 1)}–${grouped(offset + shown)}${total ? ` of ${grouped(total)}` : ""}`}
    </PageLinks>
  );
}
