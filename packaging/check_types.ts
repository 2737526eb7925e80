import { runDeno, sourceFiles } from "./sources.ts";

// The dashboard is checked apart, so that the rest cannot use a browser's globals.
for (const files of [sourceFiles(), ["adapters/web/browser/main.tsx"]]) {
  if (!await runDeno(["check", "-q", ...files])) Deno.exitCode = 1;
}
