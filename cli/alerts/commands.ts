import { command, type CommandGroup } from "../command.ts";

const handlers = () => import("./notify.ts");

/** The commands that set up alerts and show what became of them. */
export const ALERT_COMMANDS: CommandGroup = {
  title: "Alerts",
  commands: [
    command({
      path: "notify default",
      summary: "Show or set whom loops alert unless they have a --notify of their own",
      flags: {
        notify: { value: "TARGET", repeatable: true, help: "A URL, mailto:ADDRESS or command:LINE; or off" },
        remind: { value: "DURATION", help: "Repeat an alert this often while its cause lasts, or off (default: 1d)" },
      },
      examples: ["notify default --notify mailto:ops@example.com --remind 4h", "notify default --notify off"],
      run: async (call) => (await handlers()).defaults(call),
    }),
    command({
      path: "notify test",
      summary: "Send a test alert to a target, else to those of a loop, else to the default ones",
      positionals: ["[target]"],
      flags: { loop: { value: "LOOP", help: "Send it as this loop would" } },
      examples: ["notify test mailto:ops@example.com", "notify test --loop backup"],
      run: async (call) => (await handlers()).test(call),
    }),
    command({
      path: "notify list",
      summary: "List the deliveries of alerts, newest first",
      flags: {
        status: { value: "STATUS", help: "Only those that are pending, delivered or failed" },
        loop: { value: "LOOP", help: "Only those of this loop" },
        limit: { value: "N", help: "The most to show (default: 50, at most 1000)" },
      },
      examples: ["notify list --status failed"],
      run: async (call) => (await handlers()).list(call),
    }),
    command({
      path: "notify retry",
      summary: "Queue the failed deliveries again",
      examples: ["notify retry"],
      run: async (call) => (await handlers()).retry(call),
    }),
    command({
      path: "notify secret",
      summary: "Print the secret that signs webhooks",
      flags: { rotate: { help: "Replace it first" } },
      examples: ["notify secret"],
      run: async (call) => (await handlers()).secret(call),
    }),
  ],
};
