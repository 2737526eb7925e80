import { bundleNames, DIST } from "./bundle.ts";
import { fillScript } from "./template.ts";

const ID_DIGITS = 20;

/** It archives copies: the build's Deno is a hard link, and tar fails if another link is made while it reads. */
async function archiveOf(files: string[]): Promise<Uint8Array<ArrayBuffer>> {
  const copies = await Deno.makeTempDir();
  try {
    for (const file of files) await Deno.copyFile(`${DIST}/${file}`, `${copies}/${file}`);
    const { success, stdout } = await new Deno.Command("tar", {
      args: ["-czf", "-", "-C", copies, ...files],
      // Otherwise macOS adds a file of attributes beside each.
      env: { COPYFILE_DISABLE: "1" },
      stderr: "inherit",
    }).output();
    if (!success) throw new Error(`Cannot archive ${DIST}`);
    return stdout;
  } finally {
    await Deno.remove(copies, { recursive: true });
  }
}

/** Writes one self-extracting file, for this platform, from the build's bundles and Deno. */
export async function writeOfflineFile(path: string): Promise<void> {
  const files = ["deno", ...bundleNames()];
  const archive = await archiveOf(files);
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", archive)).toHex();
  const script = fillScript("offline.sh", {
    ID: digest.slice(0, ID_DIGITS),
    FILES: files.join(" "),
    ARCHIVE_LINE: String(fillScript("offline.sh").split("\n").length),
  });
  await Deno.writeFile(`${path}.partial`, new Blob([script, archive]).stream(), { mode: 0o755 });
  await Deno.rename(`${path}.partial`, path);
}
