import { applicationSuite } from "../application/suite.ts";
import { applicationOverCli } from "./cli_application.ts";
import { sharedDeployment } from "./deployment.ts";

const deployment = sharedDeployment();

function factory(applicationOf) {
  return async () => {
    const tenant = await deployment().tenant();
    const runner = await tenant.startRunner("runner-1");
    return { app: applicationOf(tenant), close: () => runner.stop("SIGTERM") };
  };
}

applicationSuite("Remote SDK", factory((tenant) => tenant.app));
// A command makes its own request id, so none can be repeated from outside.
applicationSuite("Remote CLI", factory((tenant) => applicationOverCli(deployment().cli, tenant.env)), {
  except: ["a repeated request gets the first answer"],
});
