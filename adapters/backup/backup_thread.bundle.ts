/** Takes a backup on a second thread. That thread runs this same module, which is why it is a bundle of its own. */
import { parentPort, Worker, workerData } from "node:worker_threads";
import { type ErrorCode, LoopsError, toLoopsError } from "../../core/errors.ts";
import type { CopyOptions } from "./copy.ts";
import { type Backup, keepBackup } from "./create.ts";

type Message = { step: string } | { backup: Backup } | { code: ErrorCode; message: string };

/** Like `keepBackup`, leaving the caller free for other work. */
export function keepBackupAside(
  dataDir: string,
  reason: string,
  { progress, ...options }: CopyOptions,
): Promise<Backup> {
  const thread = new Worker(new URL(import.meta.url), { workerData: { backup: [dataDir, reason, options] } });
  return new Promise<Backup>((resolve, reject) => {
    thread.on("error", reject).on("message", (message: Message) => {
      if ("step" in message) progress?.(message.step);
      else if ("backup" in message) resolve(message.backup);
      else reject(new LoopsError(message.code, message.message));
    });
  }).finally(() => thread.terminate());
}

if (workerData?.backup) {
  const [dataDir, reason, options] = workerData.backup as Parameters<typeof keepBackup>;
  const tell = (message: Message) => parentPort!.postMessage(message);
  try {
    tell({ backup: keepBackup(dataDir, reason, { ...options, progress: (step) => tell({ step }) }) });
  } catch (error) {
    const { code, message } = toLoopsError(error);
    tell({ code, message });
  }
}
