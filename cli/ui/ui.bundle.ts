import { serveLocalApi } from "../../adapters/http/local.ts";
import { serveDashboard } from "../../adapters/web/serve.ts";
import { SignInLinks } from "../../adapters/web/sign_in_links.ts";
import { describeRole } from "../../core/roles/status.ts";
import { serveUntilSignalled, type ServingFlags } from "../api/serving.ts";
import type { Answer, Call } from "../command.ts";
import { report, warn } from "../terminal/write.ts";
import { VERSION } from "../version.ts";

const DEFAULT_PORT = 8790;

/** `loops ui` */
export async function ui(call: Call<ServingFlags>): Promise<Answer | void> {
  const { plan } = call;
  if (plan.kind !== "embedded_client") {
    const url = plan.apiUrl.replace(/\/*(\/v1)?$/, "/");
    return { json: { url }, text: () => [`The server has the dashboard at ${url}`, "Sign in there with your key."] };
  }
  const links = new SignInLinks();
  await serveUntilSignalled(call, {
    defaultPort: DEFAULT_PORT,
    tokenName: "ui.token",
    path: links.path,
    announce: (url) => [`Open ${url}`, "The link signs one browser in. Press Ctrl-C to stop."],
    async listen({ token, port }) {
      const listener = await serveLocalApi({
        token,
        port,
        app: (await call.connect()).app,
        status: describeRole({ ...plan, transport: "http" }),
        version: VERSION,
        log: warn,
        extend(api) {
          serveDashboard(api);
          links.serve(api, token, () => report(`Signed in. For another browser: ${listener.url}${links.path}`));
        },
      });
      return listener;
    },
  });
}
