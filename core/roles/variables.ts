/** The environment variable behind each role setting. */
export const VARIABLES = {
  authority: "LOOPS_AUTHORITY",
  dataDir: "LOOPS_DATA_DIR",
  apiUrl: "HASNA_LOOPS_API_URL",
  apiKey: "HASNA_LOOPS_API_KEY",
  runnerId: "LOOPS_RUNNER_ID",
  runtimeDsn: "HASNA_LOOPS_DATABASE_URL",
  authDsn: "HASNA_LOOPS_AUTH_DATABASE_URL",
  migratorDsn: "HASNA_LOOPS_MIGRATOR_DATABASE_URL",
  signingKey: "HASNA_LOOPS_API_SIGNING_KEY",
} as const;

/** What a worker strips from a job's environment. The data directory stays, so a nested `loops` finds the same store. */
export const OWN_VARIABLES: readonly string[] = Object.values(VARIABLES).filter((name) => name !== VARIABLES.dataDir);
