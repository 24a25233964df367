import type { Server } from "node:https";
import { BerthError } from "@berth/core/errors";
import type { FastifyInstance, FastifyReply, FastifyRequest, onRequestHookHandler } from "fastify";
import type { Caller } from "./caller.ts";
import { type Authenticator, digestOf, tokenOf } from "./credentials.ts";
import type { FollowedFiles } from "./followed-files.ts";
import { localCaller, refuseForeign } from "./open-access.ts";
import { Throttle, type ThrottleLimits } from "./throttle.ts";
import type { KeyPair } from "./tls.ts";
import type { TokenTable } from "./token-file.ts";

/** With neither `tokens` nor `reviewer`, access is open to this machine. */
export interface AccessOptions {
  readonly tokens?: FollowedFiles<TokenTable>;
  /** Asked about tokens that are not in `tokens`. */
  readonly reviewer?: Authenticator;
  /** The server must have been made with `https: tls.value`. */
  readonly tls?: FollowedFiles<KeyPair>;
  readonly limits?: ThrottleLimits;
}

function challenge(reply: FastifyReply, message: string): BerthError {
  // Never Basic: a browser would keep that password and add it to other sites' requests.
  reply.header("www-authenticate", 'Bearer realm="berth"');
  return new BerthError("unauthenticated", message);
}

/** Written with callbacks, so that a known caller costs no promise. */
function gate({ tokens, reviewer, limits }: AccessOptions): onRequestHookHandler {
  const throttle: Throttle | undefined = limits && new Throttle(limits);

  function admit(request: FastifyRequest, reply: FastifyReply, caller?: Caller): BerthError | undefined {
    if (!caller) return challenge(reply, "The token is not known, or has expired. Send a current one.");
    request.caller = caller;
    return throttle?.admit(caller.name, reply.raw);
  }

  if (!tokens && !reviewer) {
    return (request, reply, done) => {
      const refusal: BerthError | undefined = refuseForeign(request.raw.headers);
      done(refusal ?? (request.routeOptions.config.public ? undefined : admit(request, reply, localCaller)));
    };
  }
  return (request, reply, done) => {
    if (request.routeOptions.config.public) return done();
    const token: string | undefined = tokenOf(request.raw.headers.authorization);
    if (!token) {
      return done(
        challenge(reply, 'No token was sent. Send "Authorization: Bearer TOKEN", or set BERTH_TOKEN.'),
      );
    }
    const found: ReturnType<Authenticator> = tokens?.value.get(digestOf(token)) ?? reviewer?.(token);
    if (found instanceof Promise) found.then((caller) => done(admit(request, reply, caller)), done);
    else done(admit(request, reply, found));
  };
}

/** Sets `request.caller` on every route that is not public, and keeps tokens and certificates current. */
export function registerAccess(app: FastifyInstance, options: AccessOptions = {}): void {
  app.decorateRequest("caller", null as never);
  app.addHook("onRequest", gate(options));
  const stops: ((() => void) | undefined)[] = [
    options.tokens?.follow(app.log),
    options.tls?.follow(app.log, (pair) => (app.server as Server).setSecureContext(pair)),
  ];
  app.addHook("onClose", () => stops.forEach((stop) => stop?.()));
}
