import { command, type CommandGroup, type Flags } from "../command.ts";

const handlers = () => import("./admin.bundle.ts");

const ENV_FILE = {
  envFile: { value: "FILE", help: "Read the signing key, and nothing else, from this file" },
} as const satisfies Flags;

/** The flags of `admin init`. */
export const INIT_FLAGS = {
  envFile: { value: "FILE", help: "Where the variables go; those that it has are kept" },
  resetLogins: { help: "Set the server's database passwords to those in the file, or to new ones" },
  rolesOnly: { help: "Only set up the roles, as pg_restore needs them" },
} as const satisfies Flags;

/** The flags of `admin key create`. */
export const KEY_FLAGS = {
  tenant: { value: "SLUG", help: "The tenant that the key acts in" },
  principal: { value: "ID", help: "Whom it is for; for a runner, its runner id" },
  role: { value: "ROLE", help: "admin, operator, member, readonly, service, or worker for a runner" },
  scope: { value: "SCOPE", repeatable: true, help: "A scope to grant, such as loops:read (default: the role's)" },
  kind: { value: "KIND", help: "api_key, service or machine (default: the role's)" },
  expiresIn: { value: "DURATION", help: "How long it lasts, or never (default: 90d)" },
  label: { value: "LABEL", repeatable: true, help: "A label that the runner may claim" },
  claimScope: { value: "fleet|bound", help: "With bound, the runner takes only loops pinned to it (default: fleet)" },
  ...ENV_FILE,
} as const satisfies Flags;

/** The flags of `admin transfer`. */
export const TRANSFER_FLAGS = {
  from: { value: "DATA_DIR", help: "The data directory of the embedded store, whose daemon is stopped" },
  tenant: { value: "SLUG", help: "The empty tenant that receives it" },
  machine: { value: "ID", help: "The runner that its loops are pinned to (default: this host's name)" },
  apply: { help: "Do it (default: check, and change nothing)" },
  activate: { help: "Resume, from now, the loops that were active (default: they are held)" },
  undo: { help: "Go back: suspend the tenant, and let the embedded store be used again" },
  ...ENV_FILE,
} as const satisfies Flags;

/** The commands that set up a server's database, its tenants and their keys. */
export const ADMIN_COMMANDS: CommandGroup = {
  title: "Server administration (with HASNA_LOOPS_MIGRATOR_DATABASE_URL)",
  commands: [
    command({
      path: "admin init",
      role: "admin",
      summary: "Take a PostgreSQL database to ready, and write the server's variables to a file",
      flags: INIT_FLAGS,
      examples: ["admin init --env-file server.env", "admin init --roles-only"],
      run: async (call) => (await handlers()).init(call),
    }),
    command({
      path: "admin migrate",
      role: "admin",
      summary: "Apply pending migrations, all or none",
      flags: {
        dryRun: { help: "List them and change nothing" },
        enforceTenancy: { help: "Go on to those that force row-level security" },
        identityAliases: { help: "Apply 0014_loops_identity_aliases, which must be the next one" },
        ...ENV_FILE,
      },
      examples: ["admin migrate --dry-run", "admin migrate --enforce-tenancy", "admin migrate --identity-aliases"],
      run: async (call) => (await handlers()).migrate(call),
    }),
    command({
      path: "admin tenant-backfill",
      role: "admin",
      summary: "Load the tenants, and say which owns each row from before tenancy",
      flags: { input: { value: "FILE", help: "A loops.tenant-backfill/v1 bundle, or - for stdin" }, ...ENV_FILE },
      examples: ["admin tenant-backfill --input tenants.json"],
      run: async (call) => (await handlers()).backfill(call),
    }),
    command({
      path: "admin identity-catalog-repair",
      role: "admin",
      summary: "Put the objects of 0014_loops_identity_aliases back as they should be",
      flags: ENV_FILE,
      examples: ["admin identity-catalog-repair --json"],
      run: async (call) => (await handlers()).repair(call),
    }),
    command({
      path: "admin digest",
      role: "admin",
      summary: "Count and hash every table, to compare two databases",
      flags: { tenant: { value: "SLUG", help: "Only this tenant's data, hashed as in a SQLite backup" }, ...ENV_FILE },
      examples: ["admin digest", "admin digest --tenant acme --json"],
      run: async (call) => (await handlers()).digest(call),
    }),
    command({
      path: "admin transfer",
      role: "admin",
      summary: "Move an embedded store into a tenant, and prove that nothing was lost",
      flags: TRANSFER_FLAGS,
      examples: [
        "admin transfer --from ~/.hasna/loops --tenant acme --machine build-1",
        "admin transfer --from ~/.hasna/loops --tenant acme --machine build-1 --apply",
        "admin transfer --from ~/.hasna/loops --tenant acme --undo --apply",
      ],
      run: async (call) => (await import("./admin_transfer.bundle.ts")).transfer(call),
    }),
    command({
      path: "admin tenant create",
      role: "admin",
      summary: "Add a tenant",
      positionals: ["<slug>"],
      flags: ENV_FILE,
      examples: ["admin tenant create acme"],
      run: async (call) => (await handlers()).createTenant(call),
    }),
    command({
      path: "admin tenant list",
      role: "admin",
      summary: "List the tenants",
      flags: ENV_FILE,
      examples: ["admin tenant list"],
      run: async (call) => (await handlers()).listTenants(call),
    }),
    command({
      path: "admin tenant suspend",
      role: "admin",
      summary: "Refuse a tenant's keys and stop scheduling its loops",
      positionals: ["<slug>"],
      flags: ENV_FILE,
      examples: ["admin tenant suspend acme"],
      run: async (call) => (await handlers()).setTenantStatus(call, "suspended"),
    }),
    command({
      path: "admin tenant resume",
      role: "admin",
      summary: "End a tenant's suspension",
      positionals: ["<slug>"],
      flags: ENV_FILE,
      examples: ["admin tenant resume acme"],
      run: async (call) => (await handlers()).setTenantStatus(call, "active"),
    }),
    command({
      path: "admin key create",
      role: "admin",
      summary: "Make an API key, which is shown once",
      flags: KEY_FLAGS,
      examples: [
        "admin key create --env-file server.env --tenant acme --principal deploy --role operator",
        "admin key create --env-file server.env --tenant acme --principal build-1 --role worker --label gpu",
      ],
      run: async (call) => (await handlers()).createKey(call),
    }),
    command({
      path: "admin key list",
      role: "admin",
      summary: "List API keys, without their secrets",
      flags: { tenant: { value: "SLUG", help: "Only those of this tenant" }, ...ENV_FILE },
      examples: ["admin key list --env-file server.env --tenant acme"],
      run: async (call) => (await handlers()).listKeys(call),
    }),
    command({
      path: "admin key revoke",
      role: "admin",
      summary: "End an API key, from its next request on",
      positionals: ["<id>"],
      flags: ENV_FILE,
      examples: ["admin key revoke --env-file server.env 6c141707bf271144"],
      run: async (call) => (await handlers()).revokeKey(call),
    }),
  ],
};
