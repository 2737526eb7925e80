import { type AgentSettings, MAX_PROMPT_LENGTH } from "../../core/agents/target.ts";
import { LoopsError, messageOf, quote } from "../../core/errors.ts";

async function readText(path: string): Promise<string> {
  const { isFile, size } = await Deno.stat(path);
  if (!isFile) throw new Error("it is not a file");
  if (size > MAX_PROMPT_LENGTH) throw new Error(`it has ${size} bytes, and the limit is ${MAX_PROMPT_LENGTH}`);
  const bytes = await Deno.readFile(path);
  let text: string;
  try {
    text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error("it is not UTF-8 text");
  }
  if (text.includes("\0")) throw new Error("it is not UTF-8 text");
  if (!text.trim()) throw new Error("it is blank");
  return text.replaceAll("\r\n", "\n");
}

/** An agent's prompt, from its file if it has one. A relative path starts at `directory`. */
export async function readPrompt({ prompt = "", promptFile }: AgentSettings, directory: string): Promise<string> {
  if (promptFile === undefined) return prompt;
  const path = promptFile.startsWith("/") ? promptFile : `${directory}/${promptFile}`;
  try {
    return await readText(path);
  } catch (error) {
    const cause = error instanceof Deno.errors.NotFound ? "it does not exist" : messageOf(error);
    throw new LoopsError("PREFLIGHT_FAILED", `Cannot read the prompt file ${quote(path)}: ${cause}`);
  }
}
