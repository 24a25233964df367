import type { ForwardReport } from "@berth/core/resources";
import { Field, numeric } from "./dialog.tsx";
import type { Kind } from "./listing.tsx";

export const forwards: Kind<ForwardReport> = {
  singular: "forward",
  plural: "forwards",
  verb: "Forward",
  columns: {
    Target: ({ target, protocols }) => `${target.service}:${target.port} ${protocols.join("+")}`,
    Endpoint: ({ endpoint }) => <span class="value">{endpoint}</span>,
    State: ({ ready, reason, message }) => (
      <>
        <span class={`tag ${ready ? "fine" : "warning"}`}>{reason}</span>{" "}
        {!ready && <span class="muted">{message}</span>}
      </>
    ),
  },
  draws: ({ forward, draining }) => forward !== undefined && !draining,
  noPool: "They need a Port pool with a back end.",
  fields: () => (
    <>
      <Field label="Service" name="service" required />
      <Field label="Service port" name="targetPort" hint="number or name" required />
      <Field label="Outside port" name="port" hint="any free one" isNumber />
      <label>
        Protocols
        <select name="protocols">
          <option>TCP</option>
          <option>UDP</option>
          <option>TCP+UDP</option>
        </select>
      </label>
    </>
  ),
  spec: ({ pool, port, protocols, service, targetPort }) => ({
    pool,
    port: numeric(port),
    protocols: protocols?.split("+"),
    target: { service, port: numeric(targetPort) },
  }),
};
