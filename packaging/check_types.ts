import { runDeno, sourceFiles } from "./sources.ts";

Deno.exitCode = await runDeno(["check", "-q", ...sourceFiles()]) ? 0 : 1;
