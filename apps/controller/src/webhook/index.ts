import { BerthError, messageOf } from "@berth/core/errors";
import { Histogram } from "prom-client";
import type { Context, Feature, Running } from "../feature.ts";
import { type Observer, observerOf } from "../nodeports/index.ts";
import { Admitter } from "./admitter.ts";
import { type Address, serviceAddress, urlAddress } from "./configuration.ts";
import { Registration } from "./registration.ts";
import type { Answer, ReviewRequest } from "./review.ts";
import { WebhookServer } from "./server.ts";

interface WebhookFlags {
  readonly webhookService: string;
}

/** Whatever goes wrong, the Service is let through: holds still hold, and repair catches up. */
function failingOpen(context: Context): (request: ReviewRequest) => Promise<Answer> {
  const observer: Observer = observerOf(context);
  const admitter = new Admitter(context, observer);
  const durations = new Histogram({
    name: "berth_webhook_duration_seconds",
    help: "How long a review took, by result: unchanged, changed, refused or failed.",
    labelNames: ["result"],
    buckets: [0.001, 0.01, 0.1, 1],
    registers: [context.metrics],
  });
  return async (request) => {
    const done = durations.startTimer();
    try {
      if (!observer.services.synced) throw new Error("The cluster's Services have not been read yet.");
      const answer: Answer = await admitter.answer(request);
      if (answer.allowed) done({ result: answer.patch?.length ? "changed" : "unchanged" });
      else done({ result: "refused" });
      return answer;
    } catch (error) {
      done({ result: "failed" });
      context.log.warn(
        { namespace: request.namespace, review: request.uid, error: messageOf(error) },
        "let a Service through unchecked",
      );
      return { allowed: true };
    }
  };
}

async function start(context: Context<WebhookFlags>): Promise<Running> {
  const { flags, namespace, dryRun, log } = context;
  if (!flags.webhookListen) {
    if (flags.webhookUrl)
      throw new BerthError("invalid", "--webhook-url needs --webhook-listen, which turns the webhook on.");
    return {};
  }
  const address: Address = flags.webhookUrl
    ? urlAddress(flags.webhookUrl)
    : serviceAddress(namespace, flags.webhookService);
  if (dryRun) {
    log.info("the webhook is off in a dry run");
    return {};
  }
  const server = new WebhookServer(failingOpen(context));
  await server.listen(flags.webhookListen);
  const registration = new Registration(context, address, (identity) => server.present(identity));
  return {
    lead: ({ signal }) => registration.lead(signal),
    whyNotReady: () => registration.problem,
    close: () => server.close(),
  };
}

/** Hands held ports to their rightful Services as they are written, assigns team ranges and explains refusals. */
export const webhookFeature: Feature<WebhookFlags> = {
  name: "webhook",
  addFlags(program) {
    program.option(
      "--webhook-service <name>",
      "the Service, in Berth's namespace, whose port 443 leads to the webhook",
      "berth-webhook",
    );
  },
  start,
};
