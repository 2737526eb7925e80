import { userInfo } from "node:os";
import { readEnvFile } from "../process/env_file.ts";

/** Cron gets these through PAM, which passes over a file that it cannot read. */
const SYSTEM_FILES = ["/etc/environment", "/etc/default/locale"];

/** The few variables that cron gives a job before those of its crontab. */
export async function cronVariables({ HOME, LOGNAME, USER }: Record<string, string>): Promise<Record<string, string>> {
  const system = await Promise.all(SYSTEM_FILES.map((path) => readEnvFile(path).catch(() => ({}))));
  return {
    ...Object.assign({}, ...system),
    HOME: HOME || userInfo().homedir,
    LOGNAME: LOGNAME || USER || userInfo().username,
    PATH: "/usr/bin:/bin",
    SHELL: "/bin/sh",
  };
}
