// Clients that claim, repeat, read and release over HTTP, and record every call for `checkHistory`.
import { setTimeout as sleep } from "node:timers/promises";
import type { ClaimSpec } from "@berth/core/resources";
import { Dice } from "./dice.ts";
import type { Answer, Call, Held } from "./history.ts";

export interface TrafficOptions {
  /** The replicas' URLs. Asked before each call, so a restarted replica may move. */
  readonly servers: () => readonly string[];
  readonly token?: string;
  readonly seed: number | string;
  readonly clients: number;
  readonly namespaces: readonly string[];
  /** What a new name asks for. */
  readonly spec: (dice: Dice) => ClaimSpec;
  /** How many claims a client holds before it must release one. */
  readonly claimsEach?: number;
  /** A pause between one client's calls. */
  readonly pauseMs?: number;
}

interface ClaimBody {
  readonly namespace: string;
  readonly name: string;
  readonly allocations: Held[];
  readonly expiresAt?: string;
}

interface Client {
  readonly dice: Dice;
  /** Names that it holds, or may. */
  readonly names: string[];
}

const methods = { claim: "PUT", get: "GET", release: "DELETE" } as const;
const patienceMs = 3000;
const retryMs = 100;

function now(): number {
  return performance.timeOrigin + performance.now();
}

function held({ allocations, expiresAt }: ClaimBody, created = false): Answer {
  return { is: "held", allocations, created, expiresAt: expiresAt ? Date.parse(expiresAt) : undefined };
}

export class Traffic {
  history: Call[] = [];
  /** How many calls got each HTTP status, or "none". */
  readonly statuses: Record<string, number> = {};
  readonly #options: TrafficOptions;
  readonly #clients: Client[];
  readonly #specs = new Map<string, ClaimSpec>();
  #names = 0;
  #running: Promise<unknown> | undefined;
  #stopping = false;

  constructor(options: TrafficOptions) {
    this.#options = options;
    this.#clients = Array.from({ length: options.clients }, (_, index) => ({
      dice: new Dice(`${options.seed} client ${index}`),
      names: [],
    }));
  }

  /** How many new claims have been acknowledged. */
  get granted(): number {
    return this.statuses[201] ?? 0;
  }

  start(): void {
    this.#stopping = false;
    this.#running = Promise.all(
      this.#clients.map(async (client) => {
        while (!this.#stopping) {
          await this.#act(client);
          if (this.#options.pauseMs) await sleep(this.#options.pauseMs);
        }
      }),
    );
  }

  async stop(): Promise<void> {
    this.#stopping = true;
    await this.#running;
  }

  /** Lists all claims in the clients' namespaces, and records that as a read of every name ever used. */
  async readBack(server: string): Promise<void> {
    const start: number = now();
    const found = new Map<string, ClaimBody>();
    for (const namespace of this.#options.namespaces) {
      let next: string | undefined = "";
      while (next !== undefined) {
        const query = new URLSearchParams({ namespace, limit: "1000", ...(next && { continue: next }) });
        const response: Response = await this.#fetch(`${server}/v1/claims?${query.toString()}`, "GET");
        if (!response.ok) throw new Error(`Listing claims gave ${response.status}: ${await response.text()}`);
        const page = (await response.json()) as { items: ClaimBody[]; continue?: string };
        for (const item of page.items) found.set(`${namespace}/${item.name}`, item);
        next = page.continue;
      }
    }
    const end: number = now();
    for (const name of new Set([...this.#specs.keys(), ...found.keys()])) {
      const body: ClaimBody | undefined = found.get(name);
      this.history.push({ op: "get", name, start, end, answer: body ? held(body) : { is: "absent" } });
    }
    // A claim whose answer was lost may have landed after its release. Someone must release it again.
    const kept = new Set<string>(this.#clients.flatMap(({ names }) => names));
    for (const name of found.keys()) {
      if (!kept.has(name) && this.#specs.has(name))
        this.#clients[this.#names++ % this.#clients.length]!.names.push(name);
    }
  }

  /** Drops the names that are done with and had no unanswered call since `time`, so that a long run stays small. */
  forget(time: number): void {
    const kept = new Set<string>(this.#clients.flatMap(({ names }) => names));
    for (const { name, end, answer } of this.history)
      if (answer.is === "unknown" && end > time) kept.add(name);
    this.history = this.history.filter(({ name }) => kept.has(name));
    for (const name of this.#specs.keys()) if (!kept.has(name)) this.#specs.delete(name);
  }

  async #act({ dice, names }: Client): Promise<void> {
    const { namespaces, spec, claimsEach = 4 } = this.#options;
    if (names.length > 0 && dice.chance(0.25)) {
      await this.#insist(dice, dice.pick(["get", "claim"] as const), dice.pick(names));
    } else if (names.length > dice.between(0, claimsEach - 1)) {
      // The first name is kept to the end, so that something acknowledged early must outlive every fault.
      const index: number = dice.between(Math.min(1, names.length - 1), names.length - 1);
      if (index === 0) await this.#insist(dice, "get", names[0]!);
      else if ((await this.#insist(dice, "release", names[index]!)).is === "released") names.splice(index, 1);
    } else {
      const name = `${dice.pick(namespaces)}/claim-${this.#names++}`;
      this.#specs.set(name, spec(dice));
      const tries: number = dice.chance(0.1) ? 2 : 1;
      const answers: Answer[] = await Promise.all(
        Array.from({ length: tries }, () => this.#insist(dice, "claim", name)),
      );
      if (answers.some(({ is }) => is !== "refused")) names.push(name);
    }
  }

  /** Repeats a call, on any replica, until it gets an answer. */
  async #insist(dice: Dice, op: Call["op"], name: string): Promise<Answer> {
    for (;;) {
      const spec: ClaimSpec | undefined = op === "claim" ? this.#specs.get(name) : undefined;
      const url = `${dice.pick(this.#options.servers())}/v1/namespaces/${name.replace("/", "/claims/")}`;
      const start: number = now();
      const answer: Answer = await this.#call(op, url, spec);
      this.history.push({ op, name, requests: spec?.requests, start, end: now(), answer });
      if (answer.is !== "unknown" || this.#stopping) return answer;
      await sleep(retryMs);
    }
  }

  async #call(op: Call["op"], url: string, spec?: ClaimSpec): Promise<Answer> {
    const reply = await this.#fetch(url, methods[op], spec)
      .then(async (response) => ({ status: response.status, text: await response.text() }))
      .catch(() => undefined);
    const counted: number | string = reply?.status ?? "none";
    this.statuses[counted] = (this.statuses[counted] ?? 0) + 1;
    if (!reply || reply.status >= 500 || reply.status === 429) return { is: "unknown" };
    if (reply.status === 204) return { is: "released" };
    if (reply.status < 300) return held(JSON.parse(reply.text) as ClaimBody, reply.status === 201);
    if (reply.status === 404 && op === "get") return { is: "absent" };
    return { is: "refused", code: (JSON.parse(reply.text) as { code: string }).code };
  }

  #fetch(url: string, method: string, body?: object): Promise<Response> {
    const { token } = this.#options;
    return fetch(url, {
      method,
      headers: {
        ...(token && { authorization: `Bearer ${token}` }),
        ...(body && { "content-type": "application/json" }),
      },
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(patienceMs),
    });
  }
}
