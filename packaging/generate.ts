/** Writes every file that derives from the source, or with `--check` fails if one is stale. */

// Each step has its own process, because it imports what the one before it wrote.
for (const step of ["capability_table.ts", "openapi.ts", "definitions_schema.ts", "cli_page.ts"]) {
  const args = ["run", "-A", "-q", `${import.meta.dirname}/${step}`, ...Deno.args];
  const { code } = await new Deno.Command(Deno.execPath(), { args }).spawn().status;
  if (code !== 0) Deno.exit(code);
}
