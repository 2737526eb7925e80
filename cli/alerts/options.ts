import { compact } from "../../core/fields.ts";
import { parseDuration } from "../../core/schedules/duration.ts";
import { option, orNone, type Scalar } from "../values.ts";

/** `--notify` and `--remind`, from flags or from a file. */
export interface AlertOptions {
  notify?: Scalar | readonly Scalar[];
  remind?: Scalar;
}

const isOff = (text: string): boolean => /^(off|false)$/i.test(text.trim());

function targetsOf(given: Scalar | readonly Scalar[]): string[] | null {
  const targets = [given].flat().map(String);
  if (targets.length !== 1) return targets;
  return orNone((text) => isOff(text) ? [] : [text])(targets[0]!);
}

/** The alert settings that options ask for. `off` silences, and `none` goes back to the default. */
export function alertSettingsOf(options: AlertOptions): { notify?: string[] | null; remindEveryMs?: number | null } {
  return compact({
    notify: options.notify === undefined ? undefined : targetsOf(options.notify),
    remindEveryMs: option(options, "remind", orNone((text) => isOff(text) ? 0 : parseDuration(text))),
  });
}
