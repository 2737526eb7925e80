import { audit, mockModel, node } from "../goals/model.ts";
import { event, shellTemplate } from "../routes/support.ts";
import { Machine } from "../support/machine.ts";
import { launchChromium, openTab, serveUi } from "./browser.ts";

Deno.test("the dashboard shows an event that a route gave up on, and the turns of a goal", async () => {
  await using machine = new Machine();
  await using model = mockModel([{ nodes: [node("first")] }, audit()]);
  const app = await machine.app();
  await app.importTemplate(shellTemplate("plain", { job: "echo handled" }));
  await app.saveRoute({ name: "ci", template: "plain", projectPath: machine.dir, maxActive: 1 });
  for (const id of ["a", "b"]) await app.sendEvent({ name: "ci", ...event(id) });
  // The second event waits its turn, and then has no template.
  await app.deleteTemplate({ id: "plain" });
  await machine.create("job", 'echo "doing $LOOPS_GOAL_NODE_KEY"', "--at", "now", "--goal", "One part");
  await machine.startDaemon([], { env: model.env });
  const run = await machine.untilRun("job", "succeeded");

  await using browser = await launchChromium();
  await using tab = await openTab(browser, (await serveUi(machine)).link);
  await tab.see("Routes gave up on 1 event");
  await tab.getByRole("link", { name: "See events" }).click();
  await tab.see("Dead letter", "tbody");
  await tab.getByRole("link", { name: "All", exact: true }).click();
  await tab.locator("tbody tr", { hasText: "Succeeded" }).getByRole("link").click();
  await tab.see("handled", ".log");

  await tab.visit(`runs/${run.id}`);
  await tab.getByRole("link", { name: "execute first" }).click();
  await tab.see("doing first", ".log");
});
