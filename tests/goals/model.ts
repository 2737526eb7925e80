/** A piece of a plan, as a model gives it. */
export const node = (key: string, dependsOn: string[] = [], priority = 0) => ({
  key,
  objective: `Do ${key}`,
  dependsOn,
  priority,
  tokenBudget: null,
});

/** An audit, which passes unless something is lacking. */
export const audit = (...unmetRequirements: string[]) => ({
  achieved: unmetRequirements.length === 0,
  status: null,
  evidence: ["The reports say so"],
  unmetRequirements,
  adversarialReview: "Nothing speaks against it",
});

/** An OpenAI-compatible endpoint on loopback that gives these answers in turn. A function gives a whole response. */
export function mockModel(answers: unknown[]) {
  const requests = [];
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const { pathname } = new URL(request.url);
    requests.push({ pathname, authorization: request.headers.get("authorization"), ...await request.json() });
    const answer = answers.shift();
    return typeof answer === "function" ? answer() : completion(JSON.stringify(answer));
  });
  return {
    requests,
    env: {
      LOOPS_GOAL_BASE_URL: `http://127.0.0.1:${server.addr.port}/v1`,
      OPENROUTER_API_KEY: "dummy-key-for-the-mock",
    },
    [Symbol.asyncDispose]: () => server.shutdown(),
  };
}

/** A response that costs 30 tokens. */
export function completion(content: string, finish_reason = "stop"): Response {
  return Response.json({
    id: "1",
    choices: [{ index: 0, message: { role: "assistant", content }, finish_reason }],
    usage: { prompt_tokens: 20, completion_tokens: 10, total_tokens: 30 },
  });
}
