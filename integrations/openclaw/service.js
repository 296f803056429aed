// The only code that uses the network.

const REMEMBERED_NAMESPACES = 1000;

class ServiceError extends Error {
  /** `status` is 0 when no answer came. */
  constructor(message, status = 0, timedOut = false) {
    super(message);
    this.status = status;
    this.timedOut = timedOut;
  }
}

export class Service {
  #headers;
  #namespaces = new Map();

  constructor(url, apiKey) {
    this.url = url.replace(/\/+$/, "");
    this.#headers = { "Content-Type": "application/json" };
    if (apiKey) this.#headers.Authorization = `Bearer ${apiKey}`;
  }

  async post(path, body, signal) {
    let response, text;
    try {
      response = await fetch(this.url + path, {
        method: "POST",
        headers: this.#headers,
        body: JSON.stringify(body, wellFormed),
        redirect: "error",
        signal,
      });
      text = await response.text();
    } catch {
      const what = signal.aborted ? "did not answer in time" : "cannot be reached";
      throw new ServiceError(`notegrove at ${this.url} ${what}`, 0, signal.aborted);
    }
    const reply = parsed(text);
    if (response.ok && reply) return reply;
    // Only notegrove's own refusal says anything about the request; a proxy's page does not.
    const cause = reply?.error?.message;
    throw new ServiceError(
      `notegrove at ${this.url} answered ${response.status}${cause ? `: ${cause}` : ""}`,
      cause ? response.status : 0,
    );
  }

  stranger() {
    return new ServiceError(`${this.url} does not answer as notegrove does`);
  }

  /** The service decides whose memory a chat uses, so that the plugin and imports agree. */
  async namespace({ agent_id, session_key }, signal) {
    const key = JSON.stringify([agent_id, session_key]);
    let namespace = this.#namespaces.get(key);
    if (!namespace) {
      ({ namespace } = await this.post("/v1/openclaw/namespace", { agent_id, session_key }, signal));
      if (!namespace) throw this.stranger();
      if (this.#namespaces.size >= REMEMBERED_NAMESPACES) this.#namespaces.clear();
      this.#namespaces.set(key, namespace);
    }
    return namespace;
  }
}

// Half an emoji, left where a text was cut, would have the whole request refused.
const wellFormed = (_, value) => (typeof value === "string" ? value.toWellFormed() : value);

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}
