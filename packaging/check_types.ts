const SOURCE_DIRECTORIES = ["cli", "core", "adapters", "packaging"];

/** Tests and their helpers need no type annotations, so they are left out. */
function sourceFiles(directory: string): string[] {
  return [...Deno.readDirSync(directory)].flatMap(({ name, isDirectory }) => {
    if (isDirectory) return name === "testing" ? [] : sourceFiles(`${directory}/${name}`);
    return name.endsWith(".ts") && !name.endsWith("_test.ts") ? [`${directory}/${name}`] : [];
  });
}

const args = ["check", "-q", ...SOURCE_DIRECTORIES.flatMap(sourceFiles)];
Deno.exit((await new Deno.Command(Deno.execPath(), { args }).spawn().status).code);
