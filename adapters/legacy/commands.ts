/** The commands of Loops 0.4 that no longer exist, each with what to do instead. */
export const DROPPED_COMMANDS: Readonly<Record<string, string>> = {
  "self-hosted push": 'use "loops admin transfer"',
  "self-hosted pull": 'use "loops admin transfer"',
  "self-hosted migrate": 'use "loops admin transfer"',
  "machines": 'run "loops runner" on each machine, and choose one with --runs-on or --machine',
  "events handle": 'use "loops routes create"',
  "events drain": 'use "loops routes drain"',
  "routes preview": 'use "loops routes create --dry-run"',
  "routes policies": "keep those settings in a named route",
  "routes presets": "keep those settings in a named route",
  "templates create-workflow": 'use "loops workflows create --template"',
  "goal status": 'use "loops goal show"',
  "workflows migrate-agent-timeouts": 'set the timeout in the workflow\'s file, and use "loops workflows create"',
  "workflows migrate-goal-wrappers": 'remove the goal from the workflow\'s file, and use "loops workflows create"',
  "admin tenant-backfill-s3": 'download the file, and use "loops admin tenant-backfill --input"',
  "admin db-credentials": "supply the connection strings through the server's environment",
  "admin shared-to-dedicated-transfer": "use pg_dump and pg_restore",
};

/** The message for a command line that starts with a dropped command. */
export function replacementFor(words: readonly string[]): string | undefined {
  const typed = `${words.join(" ")} `;
  const dropped = Object.keys(DROPPED_COMMANDS).find((path) => typed.startsWith(`${path} `));
  return dropped && `Cannot run "loops ${dropped}", which ended with Loops 0.4: ${DROPPED_COMMANDS[dropped]}`;
}
