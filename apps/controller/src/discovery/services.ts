import { makerOf, type ServiceStep } from "@berth/core/discovery";
import type { Discovery } from "@berth/core/resources";
import { discoveries, keyOf, type Service, services } from "@berth/kube/objects";
import { patchUnowned } from "@berth/kube/repair";
import type { Context } from "../feature.ts";

/** Carries out one step. Every write checks the version that the step was planned from. */
export async function carryOut(
  { connection, events }: Context,
  discovery: Discovery,
  step: ServiceStep,
): Promise<void> {
  const { metadata } = step.service;
  const title = `Service ${keyOf(metadata)}`;
  if (step.action === "mend") {
    const { mending } = step;
    await patchUnowned(connection, metadata, {
      ...mending,
      metadata: { ...mending.metadata, resourceVersion: metadata.resourceVersion },
    });
    const fields: string = [...Object.keys(mending.metadata), ...Object.keys(mending.spec)].join(", ");
    events.normal(
      discoveries,
      discovery.metadata,
      "Mended",
      `Set the ${fields} of ${title} as the Discovery says.`,
    );
  } else if (step.action === "create") {
    await connection.create(services, step.service);
    events.normal(discoveries, discovery.metadata, "Created", `Made ${title}.`);
  } else
    await connection.delete(services, metadata, {
      uid: metadata.uid,
      resourceVersion: metadata.resourceVersion,
    });
}

/** Removes a Service that no Discovery wants, unless a fresh read shows that its maker has changed since. */
export async function removeLeftOver({ connection, watches, log }: Context, service: Service): Promise<void> {
  const { metadata } = service;
  const { name } = makerOf(service)!;
  const planned: string | undefined = watches.of(discoveries).get(name)?.metadata.resourceVersion;
  if ((await connection.get(discoveries, { name }))?.metadata.resourceVersion !== planned) return;
  await connection.delete(services, metadata, {
    uid: metadata.uid,
    resourceVersion: metadata.resourceVersion,
  });
  log.info(
    { service: keyOf(metadata), discovery: name },
    "removed a Service that its Discovery no longer asks for",
  );
}
