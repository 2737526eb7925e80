import type { components, operations } from "./schema.generated.ts";

/** The named shapes of the API, such as `Schemas["Loop"]`. */
export type Schemas = components["schemas"];

type Json<Message> = Message extends { content: { "application/json": infer Body } } ? Body : never;
type Given<Part> = [NonNullable<Part>] extends [never] ? unknown : NonNullable<Part>;
type Success<Responses> = Json<Responses[keyof Responses & (200 | 201)]>;

/** What an operation takes: its path, query and body as one object. */
export type Input<Name extends keyof operations> =
  & object
  & Given<operations[Name]["parameters"]["path"]>
  & Given<operations[Name]["parameters"]["query"]>
  & Given<Json<operations[Name]["requestBody"]>>;

/** What an operation answers. */
export type Output<Name extends keyof operations> = Omit<Success<operations[Name]["responses"]>, "ok">;

/** Settings for one call. */
export interface MethodOptions {
  /** Ends a wait early, with the answer as it stands. */
  signal?: AbortSignal;
  /** Makes a write safe to repeat: the same id gets the first answer. */
  requestId?: string;
}

/** One capability. Its input may be left out when every field is optional. */
export type Method<Name extends keyof operations> = Record<never, never> extends Input<Name>
  ? (input?: Input<Name>, options?: MethodOptions) => Promise<Output<Name>>
  : (input: Input<Name>, options?: MethodOptions) => Promise<Output<Name>>;

/** Where a server is, and how patient to be with it. */
export interface RemoteOptions {
  /** With or without a final `/v1`. */
  apiUrl: string;
  apiKey: string;
  /** For each try, on top of the call's `waitMs`; 30 s unless given. */
  timeoutMs?: number;
  /** Further tries after a failure that may pass; 2 unless given. */
  retries?: number;
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
}
