import { command, type CommandGroup, type Flags } from "../command.ts";

const handlers = () => import("./templates.bundle.ts");
const spelled = (...words: string[]) => words.map((word) => `template ${word}`);

const SOURCE = { source: { value: "SOURCE", help: "builtin, custom or all (default)" } } as const satisfies Flags;

/** The flags that say how a template is rendered. */
export const RENDER_FLAGS = {
  var: { value: "NAME=VALUE", repeatable: true, help: "A variable of the template" },
  ...SOURCE,
} as const satisfies Flags;

/** The commands for workflows with variables. */
export const TEMPLATE_COMMANDS: CommandGroup = {
  title: "Templates",
  commands: [
    command({
      path: "templates list",
      aliases: ["templates ls", ...spelled("list", "ls")],
      summary: "List the built-in and custom templates",
      flags: SOURCE,
      examples: ["templates list --source custom"],
      run: async (call) => (await handlers()).list(call),
    }),
    command({
      path: "templates show",
      aliases: spelled("show"),
      summary: "Show a template's variables",
      positionals: ["<template>"],
      flags: SOURCE,
      examples: ["templates show pr-review"],
      run: async (call) => (await handlers()).show(call),
    }),
    command({
      path: "templates render",
      aliases: spelled("render"),
      summary: "Print the workflow that a template gives, as JSON",
      positionals: ["<template>"],
      flags: RENDER_FLAGS,
      examples: ["templates render pr-review --var prNumber=12 --var projectPath=. --var provider=claude"],
      run: async (call) => (await handlers()).render(call),
    }),
    command({
      path: "templates validate",
      aliases: spelled("validate"),
      summary: "Check a JSON or YAML template file, or without one every known template",
      positionals: ["[file]"],
      flags: SOURCE,
      examples: ["templates validate greet.yaml"],
      run: async (call) => (await handlers()).validate(call),
    }),
    command({
      path: "templates import",
      aliases: ["templates add", ...spelled("import", "add")],
      summary: "Store a template from a JSON or YAML file",
      positionals: ["<file>"],
      flags: { replace: { help: "Replace the custom template with the same id" } },
      examples: ["templates import greet.yaml --replace"],
      run: async (call) => (await handlers()).store(call),
    }),
    command({
      path: "templates remove",
      aliases: ["templates rm", ...spelled("remove", "rm")],
      summary: "Delete a custom template",
      positionals: ["<template>"],
      examples: ["templates remove greet"],
      run: async (call) => (await handlers()).remove(call),
    }),
  ],
};
