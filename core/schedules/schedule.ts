/** When a loop is due. `at` is a UTC ISO instant and `timezone` an IANA zone. */
export type Schedule =
  | { type: "once"; at: string }
  | { type: "interval"; everyMs: number; anchor: "fixed_rate" | "fixed_delay" }
  | { type: "cron"; expression: string; timezone: string }
  | { type: "dynamic"; minIntervalMs: number }
  | { type: "boot" };
