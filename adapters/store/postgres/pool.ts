import postgres from "postgres";
import { invalid, LoopsError, messageOf } from "../../../core/errors.ts";

/** A pool of connections. */
export type Pool = postgres.Sql;

/** A pool, or one connection taken from it. */
export type Connection = postgres.ISql;

/** SQL with parameters written `$1`, `$2`. */
export type Step = readonly [sql: string, params?: readonly unknown[]];

/** The roles that every Loops database in a cluster shares. None can log in. */
export const ROLES = {
  owner: "open_loops_owner",
  migrator: "open_loops_migrator",
  runtime: "open_loops_runtime",
  authenticator: "open_loops_authenticator",
} as const;

/** Temporary objects come last, so that they shadow nothing. */
export const SEARCH_PATH = "public, pg_catalog, pg_temp";

/** Why there is no answer, by SQLSTATE or its class. The server's own words would name the login and database. */
const OUTAGES: Record<string, string> = {
  "08": "the connection failed",
  "25006": "the database is read-only",
  "25P03": "a transaction stalled",
  "28": "it refused the login",
  "3D": "the database does not exist",
  "53100": "its disk is full",
  "53300": "it has too many connections",
  "53": "it is out of resources",
  "57014": "a query took too long",
  "57": "it is starting or shutting down",
};

/** The SQLSTATE behind an error, if PostgreSQL raised it. */
export function sqlState(error: unknown): string | undefined {
  const raised = error instanceof LoopsError ? error.cause : error;
  return raised instanceof postgres.PostgresError ? raised.code : undefined;
}

function outageOf(error: unknown): string | undefined {
  if (!(error instanceof postgres.PostgresError)) {
    return `the connection failed (${(error as { code?: string }).code ?? "no answer"})`;
  }
  if (error.code === "42501" && error.severity === "FATAL") return "the login may not connect to this database";
  return OUTAGES[error.code] ?? OUTAGES[error.code.slice(0, 2)];
}

/** Gives a failure of the database its code, and a message without any part of the DSN. */
export function databaseError(cause: unknown): LoopsError {
  const outage = outageOf(cause);
  if (outage) return new LoopsError("STORAGE_UNREACHABLE", `Cannot reach PostgreSQL: ${outage}`, { cause });
  if (["22021", "22P05", "54000"].includes(sqlState(cause)!)) {
    return invalid("Cannot store or look up a text: it has a NUL character, or is too long to index");
  }
  return new LoopsError("STORE_UNUSABLE", `Cannot use PostgreSQL: ${messageOf(cause)}`, { cause });
}

/** Sends steps in one round trip, and returns the rows of each. Outside a transaction they make one of their own. */
export async function send<Row>(connection: Connection, steps: readonly Step[]): Promise<Row[][]> {
  try {
    const results = await connection.batch(
      steps.map(([sql, params = []]) => connection.unsafe(sql, params as never[], { prepare: true, simple: false })),
    );
    return results.map((rows) => [...rows] as Row[]);
  } catch (error) {
    throw databaseError(error);
  }
}

/** Like `send`, for the rows of the last step. */
export async function rowsOf<Row>(connection: Connection, ...steps: Step[]): Promise<Row[]> {
  return (await send<Row>(connection, steps)).at(-1)!;
}

/** The step that takes a role until the transaction ends. */
export function assume(role: keyof typeof ROLES): Step {
  return [`SELECT set_config('role', '${ROLES[role]}', true), set_config('search_path', '${SEARCH_PATH}', true)`];
}

/** Opens a pool, which connects on first use. With `timeoutMs`, no wait lasts much longer than that. */
export function openPool(
  dsn: string,
  { timeoutMs = 0, ...options }: postgres.Options<Record<never, never>> & { timeoutMs?: number },
): Pool {
  const seconds = timeoutMs / 1000;
  try {
    return postgres(dsn, {
      fetch_types: false,
      onnotice: () => {},
      connect_timeout: Math.min(seconds || Infinity, 10),
      query_timeout: seconds,
      queue_timeout: seconds,
      cancel_timeout: Math.min(seconds || Infinity, 2),
      backoff: () => 0.05 + Math.random() / 5,
      types: {
        int8: { to: 20, from: [20], serialize: String, parse: Number },
        bytea: {
          to: 17,
          from: [17],
          serialize: (bytes: Uint8Array) => `\\x${bytes.toHex()}`,
          parse: (text: string) => Uint8Array.fromHex(text.slice(2)),
        },
      },
      ...options,
      connection: {
        application_name: "loops",
        bytea_output: "hex",
        default_transaction_isolation: "read committed",
        // A process that froze or was cut off must not keep its locks.
        idle_in_transaction_session_timeout: timeoutMs,
        ...options.connection,
      },
    }) as Pool;
  } catch (cause) {
    const reason = "a parameter is not supported, or a certificate file that it names cannot be read";
    throw new LoopsError("CONFIGURATION_ERROR", `Cannot use the database URL: ${reason}`, { cause });
  }
}
