import { openEmbedded } from "../../adapters/embedded/open.ts";
import { Cli } from "../support/cli.ts";
import { applicationSuite } from "./suite.ts";

applicationSuite("Embedded", async () => {
  const cli = new Cli();
  await cli.text(["daemon", "start"]);
  const embedded = await openEmbedded({ dataDir: cli.dataDir, env: cli.env, warn: console.warn });
  return {
    app: embedded.app,
    async close() {
      embedded.interrupt();
      await embedded.close();
      await cli[Symbol.asyncDispose]();
    },
  };
});
