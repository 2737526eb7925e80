import { createHash, type Hash } from "node:crypto";
import { messageOf, quote } from "../../core/errors.ts";
import type { Blockers } from "../../core/transfer/blockers.ts";
import type { FileReference } from "../../core/transfer/survey.ts";
import { describeKept } from "../agents/worktree.ts";
import type { Progress } from "../store/digest/digest.ts";

/** A file or directory that stays on the source's machine, as it was at the transfer. */
export interface ProvedFile extends FileReference {
  /** False only if nothing needs it. */
  present: boolean;
  uid?: number | null;
  mode?: string;
  /** Of a file's bytes, or of all the names and bytes in a worktree. */
  hash?: string;
  branch?: string;
  repository?: string;
}

const buffer = new Uint8Array(1024 * 1024);

function hashFile(path: string, hash: Hash): Hash {
  using file = Deno.openSync(path);
  for (let length; (length = file.readSync(buffer)) !== null;) hash.update(buffer.subarray(0, length));
  return hash;
}

function hashTree(directory: string, hash: Hash, progress?: Progress): Hash {
  progress?.(`Hashing ${quote(directory)}`);
  for (const entry of [...Deno.readDirSync(directory)].sort((a, b) => a.name < b.name ? -1 : 1)) {
    const path = `${directory}/${entry.name}`;
    const content = entry.isDirectory
      ? `tree ${hashTree(path, createHash("sha256"), progress).digest("hex")}`
      : entry.isFile
      ? `file ${hashFile(path, createHash("sha256")).digest("hex")}`
      : `link ${entry.isSymlink ? Deno.readLinkSync(path) : ""}`;
    hash.update(`${entry.name}\0${content}\0`);
  }
  return hash;
}

async function prove(reference: FileReference, info: Deno.FileInfo, progress?: Progress): Promise<ProvedFile> {
  const { path, kind } = reference;
  if (kind === "file" ? !info.isFile : !info.isDirectory) {
    throw new Error(`it is not a ${kind === "file" ? "plain file" : "directory"}`);
  }
  const found = { ...reference, present: true, uid: info.uid, mode: (info.mode! & 0o7777).toString(8) };
  if (kind === "directory") return found;
  const hash = `sha256:${(kind === "file" ? hashFile : hashTree)(path, createHash("sha256"), progress).digest("hex")}`;
  return { ...found, hash, ...kind === "worktree" && await describeKept(path) };
}

/** Looks at each path. One that is needed and missing, or that is there and cannot be read, blocks the transfer. */
export async function proveFiles(
  references: readonly FileReference[],
  blockers: Blockers,
  progress?: Progress,
): Promise<ProvedFile[]> {
  const proved: ProvedFile[] = [];
  for (const reference of references) {
    try {
      proved.push(await prove(reference, Deno.statSync(reference.path), progress));
    } catch (error) {
      const isMissing = error instanceof Deno.errors.NotFound;
      const cause = isMissing ? "it does not exist" : messageOf(error);
      if (isMissing && !reference.required) proved.push({ ...reference, present: false });
      else blockers.add("unproved file", `${quote(reference.path)} of ${reference.usedBy} (${cause})`);
    }
  }
  return proved;
}
