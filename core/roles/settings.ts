import { LoopsError } from "../errors.ts";
import type { RoleOptions, RoleRequest } from "./plan.ts";
import { VARIABLES } from "./variables.ts";

/** A value that only some roles take. */
export type SettingName = Exclude<keyof typeof VARIABLES, "authority"> | "operation";

/** A value that was given, with the variable or option it came from. Only `source` may appear in a message. */
export interface Setting {
  value: string;
  source: string;
}

/** The settings that were given. */
export type Settings = Partial<Record<SettingName, Setting>>;

const MIN_SIGNING_KEY_BYTES = 16;

/** An error for configuration that fits no role. The message must not hold a configured value. */
export function misconfigured(message: string): LoopsError {
  return new LoopsError("CONFIGURATION_ERROR", message);
}

/** A value without the space or carriage return that an environment file leaves around it. Blank is unset. */
export function present(value: string | undefined): string | undefined {
  return value?.trim() || undefined;
}

/** Collects the settings of a request, options over variables. */
export function readSettings({ env, options = {}, transport }: RoleRequest): Settings {
  const settings: Settings = {};
  for (const [name, source] of Object.entries(VARIABLES)) {
    const value = present(env[source]);
    if (value && name !== "authority") settings[name as SettingName] = { value, source };
  }
  for (const name of ["dataDir", "apiUrl", "apiKey", "runnerId", "operation"] as (keyof RoleOptions)[]) {
    const value = present(options[name]);
    const flag = `--${name.replace(/[A-Z]/, (letter) => `-${letter.toLowerCase()}`)}`;
    const source = name === "operation" ? "an admin operation" : transport === "sdk" ? `the ${name} option` : flag;
    if (value) settings[name] = { value, source };
  }
  return settings;
}

function malformed({ source }: Setting, rule: string): LoopsError {
  return misconfigured(`Cannot use ${source}: ${rule}`);
}

/** The base URL of a server, without a final slash. */
export function checkApiUrl(setting: Setting): string {
  const url = /^https?:\/\/\S+$/i.test(setting.value) ? URL.parse(setting.value) : null;
  if (!url) throw malformed(setting, "it must be an http:// or https:// URL");
  if (url.username || url.password || url.search || url.hash) {
    throw malformed(setting, `it must hold no user, password, query or fragment; put the key in ${VARIABLES.apiKey}`);
  }
  return url.origin + url.pathname.replace(/\/$/, "");
}

/** A key that fits in a header. Otherwise `fetch` would refuse it with an error that quotes it. */
export function checkApiKey(setting: Setting): string {
  if (!/^[!-~]+$/.test(setting.value)) throw malformed(setting, "it must be printable ASCII with no spaces");
  return setting.value;
}

/** A runner or machine id, which is shown in tables and logs. */
export function checkId(setting: Setting): string {
  if (!/^\P{Cc}{1,200}$/u.test(setting.value)) throw malformed(setting, "it must be at most 200 printable characters");
  return setting.value;
}

/** A signing key that is long enough. */
export function checkSigningKey(setting: Setting): string {
  if (new TextEncoder().encode(setting.value).length < MIN_SIGNING_KEY_BYTES) {
    throw malformed(setting, `it must be at least ${MIN_SIGNING_KEY_BYTES} bytes long`);
  }
  return setting.value;
}

/** A PostgreSQL URL and the user it logs in as, which is empty for the default one. */
export function checkDsn(setting: Setting): { dsn: string; login: string } {
  const refusal = () =>
    malformed(setting, "it must be a URL like postgres://USER:PASSWORD@HOST/DATABASE, with symbols percent-encoded");
  const url = /^postgres(ql)?:\/\/[^\s#]*$/.test(setting.value) ? URL.parse(setting.value) : null;
  if (!url) throw refusal();
  try {
    decodeURIComponent(url.password);
    return { dsn: setting.value, login: url.searchParams.get("user") ?? decodeURIComponent(url.username) };
  } catch {
    throw refusal();
  }
}
