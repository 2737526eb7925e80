import type postgres from "postgres";
import { databaseError, type Pool, send, type Step } from "./pool.ts";

/** A transaction that takes a connection at its first step, and spends no round trip on its start or end. */
export class Transaction {
  readonly #pool: Pool;
  readonly #context: Step;
  #connection?: Promise<postgres.ReservedSql>;

  /** `context` runs before any other step. */
  constructor(pool: Pool, context: Step) {
    this.#pool = pool;
    this.#context = context;
  }

  /** Runs steps and returns the rows of each. */
  async send<Row>(steps: readonly Step[]): Promise<Row[][]> {
    if (steps.length === 0) return [];
    const opening: Step[] = this.#connection ? [] : [["BEGIN"], this.#context];
    const connection = await (this.#connection ??= this.#pool.reserve().catch((error) => {
      throw databaseError(error);
    }));
    return (await send<Row>(connection, [...opening, ...steps])).slice(opening.length);
  }

  /** Runs the last steps and commits. If it fails, call `rollback`. */
  async commit(steps: readonly Step[] = []): Promise<void> {
    if (this.#connection) {
      await this.send([...steps, ["COMMIT"]]);
      (await this.#connection).release();
      this.#connection = undefined;
    } else if (steps.length > 0) await send(this.#pool, [this.#context, ...steps]);
  }

  /** Undoes whatever is not committed. Never fails: the pool closes a connection that is still in a transaction. */
  async rollback(): Promise<void> {
    const pending = this.#connection;
    this.#connection = undefined;
    const connection = await pending?.catch(() => undefined);
    if (!connection) return;
    await send(connection, [["ROLLBACK"]]).catch(() => {});
    connection.release();
  }
}
