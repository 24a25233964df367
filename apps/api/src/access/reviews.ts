// Cluster tokens: the API server says who a caller is (TokenReview) and what they may do (SubjectAccessReview).
import { BerthError, messageOf } from "@berth/core/errors";
import { group } from "@berth/core/resources";
import { clusterKind, type Kind, type KubeObject } from "@berth/kube/objects";
import { LRUCache } from "lru-cache";
import type { Caller } from "./caller.ts";
import { type Authenticator, digestOf } from "./credentials.ts";

/** Creates an object on the API server and returns its answer. */
export type Create = (kind: Kind, review: KubeObject & { spec: object }) => Promise<unknown>;

interface User {
  readonly username: string;
  readonly uid?: string;
  readonly groups?: string[];
  readonly extra?: Record<string, string[]>;
}

interface TokenReview {
  readonly status: { readonly authenticated?: boolean; readonly user: User; readonly audiences?: string[] };
}

/** How long a revoked token or permission may still work. */
const yesMs = 10_000;
/** How long a new token or permission may still be refused. */
const noMs = 1000;
/** Tokens under review at once. Anyone can send made-up tokens, and each costs the API server a request. */
const tokensAtOnce = 256;

/** Remembers answers briefly, and shares a question that is still open. Failures are not remembered. */
class Answers<T extends Caller | boolean> {
  readonly #known: LRUCache<string, T>;
  readonly #open = new Map<string, Promise<T>>();

  constructor(max: number) {
    this.#known = new LRUCache({ max, ttl: yesMs });
  }

  get open(): number {
    return this.#open.size;
  }

  get(key: string, ask: () => Promise<T>): T | Promise<T> {
    const answer: T | Promise<T> | undefined = this.#known.get(key) ?? this.#open.get(key);
    if (answer !== undefined) return answer;
    const question: Promise<T> = ask()
      .then((value) => {
        this.#known.set(key, value, { ttl: value ? yesMs : noMs });
        return value;
      })
      .finally(() => this.#open.delete(key));
    this.#open.set(key, question);
    return question;
  }
}

function unavailable(why: string): BerthError {
  return new BerthError("unavailable", `Berth cannot check access now. ${why}`, { retryAfterSeconds: 1 });
}

/** Checks cluster tokens. With an `audience`, only tokens made for it are accepted. */
export function clusterReviewer(create: Create, audience?: string): Authenticator {
  const callers = new Answers<Caller | false>(10_000);
  const decisions = new Answers<boolean>(50_000);

  async function review<T>(apiGroup: string, kind: string, spec: object): Promise<T> {
    try {
      const reviews: Kind = clusterKind(`${apiGroup}/v1`, kind, `${kind.toLowerCase()}s`);
      return (await create(reviews, { metadata: { name: "" }, spec })) as T;
    } catch (error) {
      throw unavailable(`The ${kind} failed: ${messageOf(error)}`);
    }
  }

  function callerOf(digest: string, { username, uid, groups, extra }: User): Caller {
    return {
      name: username,
      namespace: /^system:serviceaccount:([^:]+):/.exec(username)?.[1],
      may: (verb, resource, namespace) =>
        decisions.get(`${digest} ${verb} ${resource} ${namespace ?? ""}`, async () => {
          const resourceAttributes: object = { group, resource, verb, namespace };
          const spec: object = { user: username, uid, groups, extra, resourceAttributes };
          const { status } = await review<{ status: { allowed: boolean } }>(
            "authorization.k8s.io",
            "SubjectAccessReview",
            spec,
          );
          return status.allowed;
        }),
    };
  }

  async function identify(digest: string, token: string): Promise<Caller | false> {
    if (callers.open >= tokensAtOnce)
      throw unavailable("Too many tokens are under review. Try again shortly.");
    const spec: object = { token, audiences: audience ? [audience] : undefined };
    const { status } = await review<TokenReview>("authentication.k8s.io", "TokenReview", spec);
    // An authenticator that knows nothing of audiences says yes without naming one.
    if (!status.authenticated || (audience && !status.audiences?.includes(audience))) return false;
    return callerOf(digest, status.user);
  }

  return (token) => {
    const digest: string = digestOf(token);
    const answer: Caller | false | Promise<Caller | false> = callers.get(digest, () =>
      identify(digest, token),
    );
    return answer instanceof Promise ? answer.then((caller) => caller || undefined) : answer || undefined;
  };
}
