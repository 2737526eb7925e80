import assert from "node:assert/strict";
import { event } from "../routes/support.ts";
import { Deployment } from "../server/deployment.ts";
import { serveApi } from "../support/api_serve.ts";
import { Cli } from "../support/cli.ts";
import { elapsedMs, type Figure } from "./measure.ts";

const EVENTS = 3000;
const IN_FLIGHT = 64;

/** Events a second for one route with the default template: first all new, then all again. */
async function figures(label: string, cli: Cli, env: Record<string, string | undefined>): Promise<Figure[]> {
  await cli.text(["routes", "save", "bench", "--project-path", cli.dir, "--runs-on", "nowhere"], { env });
  const url = `${env.HASNA_LOOPS_API_URL}/v1/routes/bench/events`;
  const headers = { "content-type": "application/json", "x-api-key": env.HASNA_LOOPS_API_KEY! };
  const sendAll = async (prefix: string, count: number, outcome: string) => {
    let next = 0;
    await Promise.all(Array.from({ length: IN_FLIGHT }, async () => {
      while (next < count) {
        const response = await fetch(url, { method: "POST", headers, body: JSON.stringify(event(prefix + next++)) });
        assert.equal((await response.json()).outcome, outcome);
      }
    }));
  };
  await sendAll("warm-", 500, "created");
  const measured: Figure[] = [];
  for (const [outcome, word] of [["created", "admitted"], ["deduped", "deduplicated"]] as const) {
    measured.push({
      name: `${label}: events ${word} over HTTP`,
      value: EVENTS * 1000 / await elapsedMs(() => sendAll("event-", EVENTS, outcome)),
      unit: "/s",
      atLeast: 1000,
      detail: `${EVENTS} events, ${IN_FLIGHT} in flight`,
    });
  }
  return measured;
}

/** Both authorities with full durability. No worker claims the runs. */
export default async function (): Promise<Figure[]> {
  await using cli = new Cli();
  const embedded = await figures("embedded", cli, (await serveApi(cli)).env);
  await using deployment = await Deployment.open({ fsync: true });
  return [...embedded, ...await figures("server", deployment.cli, (await deployment.tenant()).env)];
}
