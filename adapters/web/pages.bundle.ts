/**
 * The dashboard's files. From source, loading this module bundles them. The build loads it once and writes down
 * what it exports, so a built program holds them as text.
 */

const at = (file: string) => `${import.meta.dirname}/browser/${file}`;
const read = (file: string) => Deno.readTextFile(at(file));
const STYLES = ["base", "parts", "notices", "figures", "pages"];

async function bundleScript(): Promise<string> {
  const { success, stdout } = await new Deno.Command(Deno.execPath(), {
    args: ["bundle", "-q", "--minify", "--platform=browser", at("main.tsx")],
    cwd: import.meta.dirname,
    stderr: "inherit",
  }).output();
  if (!success) throw new Error("Cannot bundle the dashboard");
  return new TextDecoder().decode(stdout);
}

export const PAGES = {
  html: await read("index.html"),
  icon: await read("icon.svg"),
  style: (await Promise.all(STYLES.map((name) => read(`styles/${name}.css`)))).join("\n"),
  script: await bundleScript(),
};
