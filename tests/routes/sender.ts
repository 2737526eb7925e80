// Sends the events in its argument, one after another, to the authority that its environment names.
import { LoopsClient } from "../../adapters/sdk/sdk.ts";

const client = Deno.env.has("HASNA_LOOPS_API_URL") ? LoopsClient.remote() : LoopsClient.embedded();
for (const event of JSON.parse(Deno.args[0]!)) await client.sendEvent(event);
await client.close();
