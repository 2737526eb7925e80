import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

const FENCED = /^```(\w*)\n(.*?)^```$/gms;

/** A Markdown file, by its path from the root. */
export class Page {
  readonly path: string;
  readonly blocks: { language: string; text: string }[];
  /** The page without its blocks. */
  readonly prose: string;

  constructor(path: string) {
    const source = Deno.readTextFileSync(ROOT + path);
    this.path = path;
    this.blocks = [...source.matchAll(FENCED)].map(([, language, text]) => ({ language, text }));
    this.prose = source.replace(FENCED, "");
  }

  blocksIn(language: string): string[] {
    return this.blocks.filter((block) => block.language === language).map(({ text }) => text);
  }

  get codeSpans(): string[] {
    return [...this.prose.matchAll(/`([^`\n]+)`/g)].map(([, code]) => code);
  }

  get relativeLinks(): string[] {
    const links = this.prose.replace(/`[^`\n]+`/g, "code").matchAll(/\]\(([^)\s]+)\)/g);
    return [...links].map(([, target]) => target).filter((target) => !/^\w+:/.test(target));
  }

  /** The ids that GitHub gives its headings. */
  get anchors(): string[] {
    return [...this.prose.matchAll(/^#+ (.+)$/gm)]
      .map(([, heading]) => heading.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-"));
  }
}

export const PAGES = [
  "README.md",
  ...[...Deno.readDirSync(`${ROOT}docs`)].map(({ name }) => `docs/${name}`).filter((path) => path.endsWith(".md")),
].sort().map((path) => new Page(path));

/** The lines of a script, with continued ones and subshells joined, and comments left out. */
export function linesOf(script: string): string[] {
  const joined = script.replaceAll("\\\n", "")
    .replace(/^\(\n(.*?)\n\)$/gms, (_, body) => `(${body.replaceAll("\n", ";")})`);
  return joined.split("\n").map((line) => line.replace(/(^| +)# .*/, "")).filter(Boolean);
}

/** The arguments of each call of `loops` in a line of shell. */
export function loopsCallsIn(line: string): string[][] {
  const calls = line.matchAll(/(?:^|[|('] ?|sudo |-- )loops ((?:'[^']*'|"[^"]*"|[^|&>)'"])*)/g);
  return [...calls].map(([, rest]) =>
    (rest.match(/(?:'[^']*'|"[^"]*"|\S)+/g) ?? []).map((word) => word.replace(/^(['"])(.*)\1$/, "$2"))
  );
}
