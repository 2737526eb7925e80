import type { RowWrite, SqlDriver, Statement } from "../driver.ts";
import type { Step } from "./pool.ts";

const ARRAY_TYPES = { text: "text[]", integer: "bigint[]", bytes: "bytea[]" };

/** How PostgreSQL spells what the shared SQL leaves open. */
export const DIALECT: Pick<SqlDriver, "among" | "element" | "lock"> = {
  // An array that is built first can drive an index scan under row-level security.
  among: (column, param) => `${column} = ANY (ARRAY(SELECT json_array_elements_text(${param}::text::json)))`,
  element: (column, index) => `(${column}::json ->> ${index})`,
  lock: (table, mode) => mode === "commit" ? `FOR UPDATE OF ${table}` : "",
};

function rowsSql({ verb, table, columns }: RowWrite): string {
  const names = columns.map(({ name }) => name);
  const given = `unnest(${columns.map(({ type }, index) => `$${index + 1}::${ARRAY_TYPES[type]}`)})`;
  if (verb === "insert") return `INSERT INTO ${table} (${names}) SELECT * FROM ${given}`;
  const [key, ...changed] = names;
  // The second condition keeps a plan that starts from the table from reading all of the tenant's rows.
  return `UPDATE ${table} SET ${changed.map((name) => `${name} = given.${name}`)} FROM ${given} AS given (${names})
    WHERE ${table}.${key} = given.${key} AND ${table}.${key} = ANY ($1)`;
}

/** A shared statement in PostgreSQL's spelling. Any number of rows go in one, as an array for each column. */
export function stepOf(statement: RowWrite | Statement): Step {
  if ("sql" in statement) return [statement.sql.replace(/\?(?=\d)/g, "$"), statement.params];
  return [rowsSql(statement), statement.columns.map((_, index) => statement.rows.map((row) => row[index]))];
}
