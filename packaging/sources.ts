import { fileURLToPath } from "node:url";

/** The checkout, with a final slash. */
export const ROOT = fileURLToPath(new URL("..", import.meta.url));

function sourcesIn(directory: string): string[] {
  return [...Deno.readDirSync(ROOT + directory)].flatMap(({ name, isDirectory }) => {
    if (isDirectory) return ["testing", "browser"].includes(name) ? [] : sourcesIn(`${directory}/${name}`);
    return name.endsWith(".ts") && !name.endsWith("_test.ts") ? [`${directory}/${name}`] : [];
  });
}

/** Every source file, from the root, without tests, their support and the code that browsers run. */
export function sourceFiles(): string[] {
  return ["cli", "core", "adapters", "packaging"].flatMap(sourcesIn);
}

/** Runs Deno in the checkout, and says whether it succeeded. */
export async function runDeno(args: string[]): Promise<boolean> {
  return (await new Deno.Command(Deno.execPath(), { args, cwd: ROOT }).spawn().status).success;
}
