import { report } from "./write.ts";

const REPORT_EVERY_MS = 2000;

/** Makes a reporter that tells stderr of a step every two seconds at most, so that quick work says nothing. */
export function progressReporter(): (step: string) => void {
  let lastAt = performance.now();
  return (step) => {
    if (performance.now() - lastAt < REPORT_EVERY_MS) return;
    lastAt = performance.now();
    report(`${step}...`);
  };
}
