import type { Answer, Call } from "../command.ts";
import { relative } from "../terminal/format.ts";
import { table } from "../terminal/layout.ts";

/** `loops runners` */
export async function list({ connect }: Call): Promise<Answer> {
  const { runners } = await (await connect()).app.listRunners({});
  return {
    json: runners,
    text: () =>
      runners.length === 0 ? ["No runner has connected."] : table(runners, [
        { title: "ID", cell: ({ id }) => id, flexible: true },
        {
          title: "STATUS",
          cell: ({ online }) => online ? { text: "online", style: "green" } : { text: "offline", style: "dim" },
        },
        { title: "HOST", cell: ({ hostname }) => hostname, flexible: true },
        { title: "SCOPE", cell: ({ claimScope }) => claimScope },
        { title: "LABELS", cell: ({ labels }) => labels.join(",") || "-", flexible: true },
        { title: "SEEN", cell: ({ lastSeenAt }) => relative(lastSeenAt) },
      ]),
  };
}
