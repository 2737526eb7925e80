import { isDeepStrictEqual } from "node:util";
import { type Alias, ALIASES, GUARD, LEDGER_VIEW, RELEASED_GUARD, ROUTINE_NAMES } from "./identity_contract.ts";
import { LEDGER } from "./ledger.ts";
import { IDENTITY_MIGRATION } from "./migrations.ts";
import { type Connection, rowsOf, type Step } from "./pool.ts";

const sortedAcl = (acl: string) => `ARRAY(SELECT item FROM unnest(${acl}::text[]) item ORDER BY item COLLATE "C")`;

// PostgreSQL 15 prints a view's columns with their table's name, and later versions do not.
const RELATIONS = `
  SELECT format('%s %s', CASE relkind WHEN 'v' THEN 'view' ELSE 'relation' END, relname) AS object, jsonb_build_object(
    'owner', pg_get_userbyid(relowner),
    'ACL', ${sortedAcl("relacl")},
    'column ACL', ARRAY(SELECT attname FROM pg_catalog.pg_attribute WHERE attrelid = c.oid AND attacl <> '{}'),
    'definition', jsonb_build_object(
      'query', trim(regexp_replace(replace(pg_get_viewdef(c.oid), 'open_${LEDGER_VIEW}.', ''), '\\s+', ' ', 'g')),
      'columns', ARRAY(SELECT attname FROM pg_catalog.pg_attribute WHERE attrelid = c.oid ORDER BY attnum),
      'options', reloptions,
      'rules', (SELECT count(*) FROM pg_catalog.pg_rewrite WHERE ev_class = c.oid),
      'triggers', (SELECT count(*) FROM pg_catalog.pg_trigger WHERE tgrelid = c.oid),
      'defaults', (SELECT count(*) FROM pg_catalog.pg_attrdef WHERE adrelid = c.oid)
    )
  ) AS aspects
  FROM pg_catalog.pg_class c WHERE relnamespace = 'public'::regnamespace AND relname = '${LEDGER_VIEW}'`;

// A type of that name would stand in the way of the view's row type.
const TYPES = `
  SELECT 'type ' || typname, '{}' FROM pg_catalog.pg_type
  WHERE typnamespace = 'public'::regnamespace AND typname = '${LEDGER_VIEW}' AND typrelid = 0`;

const ROUTINES = `
  SELECT format('%s %s(%s)',
    CASE prokind WHEN 'f' THEN 'function' WHEN 'p' THEN 'procedure' WHEN 'a' THEN 'aggregate' ELSE 'window function' END,
    proname, oidvectortypes(proargtypes)
  ), jsonb_build_object(
    'owner', pg_get_userbyid(proowner),
    'ACL', ${sortedAcl("proacl")},
    'definition', ARRAY[
      pg_get_function_arguments(p.oid), pg_get_function_result(p.oid), lanname::text, replace(prosrc, E'\\r\\n', E'\\n')
    ],
    'security', jsonb_build_object('definer', prosecdef, 'settings', proconfig),
    'planner metadata', jsonb_build_object('volatility', provolatile, 'parallel', proparallel, 'cost', procost,
      'rows', prorows, 'strict', proisstrict, 'leakproof', proleakproof, 'support', prosupport::text)
  )
  FROM pg_catalog.pg_proc p JOIN pg_catalog.pg_language l ON l.oid = prolang
  WHERE pronamespace = 'public'::regnamespace AND proname = ANY ('{${ROUTINE_NAMES}}')`;

const TRIGGERS = `
  SELECT format('trigger %s on %s', tgname, tgrelid::regclass),
    jsonb_build_object('definition', pg_get_triggerdef(oid), 'state', tgenabled)
  FROM pg_catalog.pg_trigger
  WHERE tgname = '${GUARD}' OR (tgname = '${RELEASED_GUARD}' AND tgrelid = to_regclass('public.tenants'))`;

// One statement has one snapshot, so a cutover that commits meanwhile is seen whole or not at all.
const INSPECT = `
  SELECT EXISTS (SELECT FROM ${LEDGER} WHERE id = '${IDENTITY_MIGRATION.id}') AS recorded,
    coalesce(jsonb_agg(found ORDER BY object), '[]') AS found
  FROM (${[RELATIONS, TYPES, ROUTINES, TRIGGERS].join(" UNION ALL ")}) found`;

const PARITY_BREAK = `
  (TABLE public.${LEDGER_VIEW} EXCEPT ALL TABLE ${LEDGER}) UNION ALL (TABLE ${LEDGER} EXCEPT ALL TABLE public.${LEDGER_VIEW})`;

/** How the canonical names differ from what the ledger says of them. Each entry is in words, without values. */
export interface IdentityCatalog {
  /** Whether the ledger has the identity migration. */
  recorded: boolean;
  /** Objects under a canonical name that the migration did not make. Loops never drops these. */
  collisions: string[];
  /** What is missing or altered among the objects that it made. */
  drift: string[];
}

function driftOf({ object, aspects }: Alias, found: Alias[]): string[] {
  const actual = found.find((other) => other.object === object)?.aspects;
  if (!actual) return [`${object} is missing`];
  const altered = Object.keys(aspects).filter((aspect) => !isDeepStrictEqual(actual[aspect], aspects[aspect]));
  return altered.map((aspect) => `the ${aspect} of ${object} differs`);
}

/** Compares the catalog with the contract, changing nothing. `before` may take a role. */
export async function inspectIdentityCatalog(connection: Connection, ...before: Step[]): Promise<IdentityCatalog> {
  const [state] = await rowsOf<{ recorded: boolean; found: Alias[] }>(connection, ...before, [INSPECT]);
  const { recorded, found } = state!;
  const allowed = ALIASES.map(({ object }) => object).filter((object) => recorded || object.includes(RELEASED_GUARD));
  const collisions = found.filter(({ object }) => !allowed.includes(object))
    .map(({ object }) => `${object} was not made by ${IDENTITY_MIGRATION.id}`);
  const drift = recorded ? ALIASES.flatMap((alias) => driftOf(alias, found)) : [];
  // Only a view that is known to be the right one is run.
  if (recorded && drift.length === 0 && (await rowsOf(connection, ...before, [PARITY_BREAK])).length > 0) {
    drift.push(`the rows of view ${LEDGER_VIEW} differ from the ledger's`);
  }
  return { recorded, collisions, drift };
}
