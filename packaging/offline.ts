import { bundleNames, DIST } from "./bundle.ts";
import { fillScript } from "./template.ts";

const ID_DIGITS = 20;

/** Writes one self-extracting file, for this platform, from the build's bundles and Deno. */
export async function writeOfflineFile(path: string): Promise<void> {
  const files = ["deno", ...bundleNames()];
  const tar = new Deno.Command("tar", {
    args: ["-czf", "-", "-C", DIST, ...files],
    // Otherwise macOS adds a file of attributes beside each.
    env: { COPYFILE_DISABLE: "1" },
    stderr: "inherit",
  });
  const { success, stdout: archive } = await tar.output();
  if (!success) throw new Error(`Cannot archive ${DIST}`);
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", archive)).toHex();
  const script = fillScript("offline.sh", {
    ID: digest.slice(0, ID_DIGITS),
    FILES: files.join(" "),
    ARCHIVE_LINE: String(fillScript("offline.sh").split("\n").length),
  });
  await Deno.writeFile(`${path}.partial`, new Blob([script, archive]).stream(), { mode: 0o755 });
  await Deno.rename(`${path}.partial`, path);
}
