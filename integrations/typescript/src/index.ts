import createClient, { type Client } from "openapi-fetch";

import type { components, paths } from "./schema.js";

export type { components, paths };
export type Schemas = components["schemas"];

export interface Options {
  /** The default is NOTEGROVE_URL, or else this machine. */
  url?: string;
  /** The default is NOTEGROVE_API_KEY. */
  apiKey?: string;
  /** The default is NOTEGROVE_NAMESPACE, or else `default`. */
  namespace?: string;
  fetch?: typeof fetch;
}

/** A request's further fields, and a signal that cancels it. */
export type Further<Request, Given extends keyof Request> = Partial<Omit<Request, Given>> & { signal?: AbortSignal };

export class NotegroveError extends Error {
  override name = "NotegroveError";

  /** `status` is 0 when no answer came. */
  constructor(
    message: string,
    readonly code: string,
    readonly status: number,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

type Variables = Record<string, string | undefined>;
const variables: Variables = (globalThis as { process?: { env: Variables } }).process?.env ?? {};

/** One namespace of a service. Failures are thrown as `NotegroveError`. */
export class Notegrove {
  readonly url: string;
  readonly namespace: string;
  /** Every route, as openapi-fetch gives it. Its calls name their own namespace. */
  readonly api: Client<paths>;
  readonly #options: Options;

  constructor(options: Options = {}) {
    this.#options = options;
    this.url = options.url ?? (variables.NOTEGROVE_URL || "http://127.0.0.1:8765");
    // An empty name is kept, to be refused: it must not lead into someone else's memory.
    this.namespace = options.namespace ?? (variables.NOTEGROVE_NAMESPACE || "default");
    const key = options.apiKey ?? variables.NOTEGROVE_API_KEY;
    this.api = createClient<paths>({
      baseUrl: this.url,
      headers: key ? { Authorization: `Bearer ${key}` } : {},
      fetch: options.fetch,
    });
  }

  inNamespace(namespace: string): Notegrove {
    return new Notegrove({ ...this.#options, namespace: namespace ?? "" });
  }

  /** Stores one note. The result says `stored` or `duplicate`; a refusal is thrown. */
  async add(content: string, { signal, ...fields }: Further<Schemas["NewNote"], "content"> = {}) {
    const [result] = (await this.addMany([{ content, ...fields }], { signal })).results;
    if (result.error) throw new NotegroveError(result.error.message, result.error.code, 200);
    return result;
  }

  addMany(notes: Schemas["NewNote"][], { signal, ...rest }: Further<Schemas["WriteRequest"], "notes"> = {}) {
    return this.#reply(this.api.POST("/v1/notes", { body: this.#scoped({ notes, ...rest }), signal }));
  }

  /** Stores the new turns of a list of `{role, content}`. Sending the whole history again is safe. */
  addMessages(messages: object[], { signal, ...rest }: Further<Schemas["Messages"], "messages"> = {}) {
    const body = this.#scoped({ messages: messages as Schemas["Messages"]["messages"], ...rest });
    return this.#reply(this.api.POST("/v1/messages", { body, signal }));
  }

  search(query: string, { signal, ...rest }: Further<Schemas["SearchRequest"], "query"> = {}) {
    return this.#reply(this.api.POST("/v1/search", { body: this.#scoped({ query, ...rest }), signal }));
  }

  /** The notes that matter, as text for a prompt. */
  context(query: string, { signal, ...rest }: Further<Schemas["ContextRequest"], "query"> = {}) {
    return this.#reply(this.api.POST("/v1/context", { body: this.#scoped({ query, ...rest }), signal }));
  }

  profile({ signal, ...rest }: Further<Schemas["ProfileRequest"], never> = {}) {
    return this.#reply(this.api.POST("/v1/profile", { body: this.#scoped(rest), signal }));
  }

  forget(id: string) {
    const params = { path: { note_id: id }, query: { namespace: this.namespace } };
    return this.#reply(this.api.DELETE("/v1/notes/{note_id}", { params }));
  }

  #scoped<Body extends { namespace?: string; namespaces?: string[] | null }>(body: Body): Body {
    return body.namespaces ? body : { ...body, namespace: body.namespace ?? this.namespace };
  }

  async #reply<Data>(call: Promise<{ data?: Data; error?: unknown; response: Response }>): Promise<Data> {
    const { data, error, response } = await call.catch((cause) => {
      throw new NotegroveError(`No answer from notegrove at ${this.url}: ${cause.message}`, "unavailable", 0, { cause });
    });
    if (data) return data;
    const problem = (error as { error?: Schemas["Problem"] } | undefined)?.error;
    const message = problem?.message ?? `${this.url} answered ${response.status}, but not as notegrove does`;
    throw new NotegroveError(message, problem?.code ?? "unavailable", response.status);
  }
}
