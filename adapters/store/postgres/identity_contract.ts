import { IDENTITY_MIGRATION } from "./migrations.ts";
import { ROLES } from "./pool.ts";

/** What is compared of an object, each under the name that a message gives it. */
export type Aspects = Record<string, unknown>;

/** An object that the identity migration makes, or relies on. */
export interface Alias {
  /** Its kind and full signature. */
  object: string;
  aspects: Aspects;
}

/** The canonical view of the ledger. */
export const LEDGER_VIEW = "loops_schema_migrations";

/** The canonical trigger, which has the name of its function. */
export const GUARD = "loops_reject_runtime_tenant_update";

/** The trigger from before the cutover, which must stay beside the canonical one. */
export const RELEASED_GUARD = `open_${GUARD}`;

const FIXED_PATH = ["search_path=pg_catalog, pg_temp"];
const PLANNER = { volatility: "v", parallel: "u", cost: 100, rows: 0, strict: false, leakproof: false, support: "-" };

const ROUTINES = {
  loops_current_tenant_id: { callers: [ROLES.runtime], settings: null, planner: { volatility: "s", parallel: "s" } },
  [GUARD]: { callers: [], settings: FIXED_PATH, planner: {} },
  loops_authenticate_key: {
    callers: [ROLES.authenticator],
    settings: FIXED_PATH,
    planner: { volatility: "s", rows: 1 },
  },
  loops_append_auth_audit: { callers: [ROLES.authenticator], settings: FIXED_PATH, planner: {} },
};

/** No routine of another kind or signature may have one of these names. */
export const ROUTINE_NAMES = Object.keys(ROUTINES);

const grants = (privilege: string, roles: string[]) =>
  [ROLES.owner, ...roles].map((role) => `${role}=${privilege}/${ROLES.owner}`).sort();

const oneLine = (text: string) => text.replace(/\(\s+/g, "(").replace(/\s+\)/g, ")").replace(/\s+/g, " ").trim();

/** Reads the signature and body from the migration, so that they are written once. */
function routine([name, { callers, settings, planner }]: [string, typeof ROUTINES[keyof typeof ROUTINES]]): Alias {
  const pattern = String.raw`REPLACE FUNCTION public\.${name}\((.*?)\) RETURNS (.*?) LANGUAGE (\w+).*?\$\$(.*?)\$\$`;
  const [, args, result, language, body] = new RegExp(pattern, "s").exec(IDENTITY_MIGRATION.sql)!;
  return {
    object: `function ${name}(${oneLine(args!).replace(/\w+ (?=\w)/g, "")})`,
    aspects: {
      owner: ROLES.owner,
      ACL: grants("X", callers),
      definition: [oneLine(args!), oneLine(result!), language, body!.replaceAll("\r\n", "\n")],
      security: { definer: false, settings },
      "planner metadata": { ...PLANNER, ...planner },
    },
  };
}

function trigger(name: string): Alias {
  const definition = `CREATE TRIGGER ${name} BEFORE UPDATE ON public.tenants FOR EACH ROW EXECUTE FUNCTION ${name}()`;
  return { object: `trigger ${name} on tenants`, aspects: { definition, state: "O" } };
}

/** The catalog exactly as it must be once the identity migration is recorded. */
export const ALIASES: readonly Alias[] = [
  {
    object: `view ${LEDGER_VIEW}`,
    aspects: {
      owner: ROLES.owner,
      ACL: grants("r", [ROLES.migrator, ROLES.runtime]),
      "column ACL": [],
      definition: {
        query: "SELECT id, checksum, applied_at FROM open_loops_schema_migrations;",
        columns: ["id", "checksum", "applied_at"],
        options: null,
        rules: 1,
        triggers: 0,
        defaults: 0,
      },
    },
  },
  ...Object.entries(ROUTINES).map(routine),
  trigger(GUARD),
  trigger(RELEASED_GUARD),
];
