import { LoopsClient } from "../../adapters/sdk/sdk.ts";
import { applicationSuite } from "../application/suite.ts";
import { serveApi } from "../support/api_serve.ts";
import { Cli } from "../support/cli.ts";

function suiteThrough(title: string, connect: (host: Cli) => LoopsClient | Promise<LoopsClient>) {
  applicationSuite(title, async () => {
    const host = new Cli();
    const [client] = await Promise.all([connect(host), host.text(["daemon", "start"])]);
    return {
      app: client,
      async close() {
        await client.close();
        await host[Symbol.asyncDispose]();
      },
    };
  });
}

suiteThrough("Embedded SDK", (host) => LoopsClient.embedded({ env: host.env }));
suiteThrough("Remote SDK", async (host) => LoopsClient.remote({ env: (await serveApi(host)).env }));
