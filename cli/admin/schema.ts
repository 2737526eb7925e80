import { loadBackfill } from "../../adapters/admin/backfill.ts";
import { digestDatabase } from "../../adapters/admin/digest.ts";
import { crossIdentity, repairIdentityCatalog } from "../../adapters/admin/identity.ts";
import { migrate as applyMigrations, type MigrateOptions } from "../../adapters/admin/migrate.ts";
import { POSTGRES_MIGRATIONS } from "../../adapters/store/postgres/migrations.ts";
import type { Answer, Call } from "../command.ts";
import { readJsonObject } from "../files.ts";
import { counted } from "../terminal/format.ts";
import { fields, table } from "../terminal/layout.ts";
import { progressReporter } from "../terminal/progress.ts";
import { warn } from "../terminal/write.ts";
import { atMostOne, usage } from "../values.ts";

const MAX_BUNDLE_BYTES = 256 * 1024 * 1024;

const NEEDS = { schema: "another migrate", tenancy: "--enforce-tenancy", identity: "--identity-aliases" };

/** `loops admin migrate` */
export async function migrate(
  { plan, input }: Call<MigrateOptions & { identityAliases?: boolean }, "admin">,
): Promise<Answer> {
  const crosses = atMostOne(input, "enforceTenancy", "identityAliases") === "identityAliases";
  const { applied, pending } = await (crosses ? crossIdentity : applyMigrations)(plan.migratorDsn, input);
  const left = POSTGRES_MIGRATIONS.filter(({ id }) => pending.includes(id));
  return {
    json: { evt: "migrate", dryRun: input.dryRun ?? false, applied, pending },
    text: () => [
      ...applied.map((id) => `${input.dryRun ? "Would apply" : "Applied"} ${id}`),
      ...left.map(({ id, phase }) => `Left ${id}, which needs ${NEEDS[phase]}`),
      ...applied.length + pending.length === 0 ? ["No migration is pending."] : [],
    ],
  };
}

/** `loops admin tenant-backfill` */
export async function backfill({ plan, input }: Call<{ input?: string }, "admin">): Promise<Answer> {
  if (input.input === undefined) throw usage("Missing --input, which this command needs");
  const bundle = await readJsonObject(input.input, MAX_BUNDLE_BYTES);
  const { digest, assignments, unusedKeyBindings } = await loadBackfill(plan.migratorDsn, bundle);
  if (unusedKeyBindings > 0) {
    const bindings = counted(unusedKeyBindings, "key binding");
    warn(`This database has no key for ${bindings}; after enforcement, use "loops admin key create"`);
  }
  return {
    json: { evt: "tenant_backfill_loaded", digest, assignments, unusedKeyBindings },
    text: () => [
      `Loaded ${counted(assignments, "row assignment")} from the bundle ${digest}.`,
      'Apply it with "loops admin migrate --enforce-tenancy".',
    ],
  };
}

/** `loops admin identity-catalog-repair` */
export async function repair({ plan }: Call<unknown, "admin">): Promise<Answer> {
  const receipt = await repairIdentityCatalog(plan.migratorDsn);
  return {
    json: { evt: "identity_catalog_repair", ...receipt },
    text: () =>
      fields({
        Outcome: receipt.outcome,
        Request: receipt.requestId,
        Migration: receipt.migrationId,
        Checksum: receipt.migrationChecksum,
        Actor: receipt.actor,
        Completed: receipt.completedAt,
      }),
  };
}

/** `loops admin digest` */
export async function digest({ plan, input }: Call<{ tenant?: string }, "admin">): Promise<Answer> {
  const tables = await digestDatabase(plan.migratorDsn, { tenant: input.tenant, progress: progressReporter() });
  return {
    json: { tables },
    text: () =>
      table(Object.entries(tables), [
        { title: "TABLE", cell: ([name]) => name },
        { title: "ROWS", cell: ([, { rows }]) => String(rows) },
        { title: "HASH", cell: ([, { hash }]) => hash },
      ]),
  };
}
