import type { ClaimBody } from "@berth/core/wire";
import { Field, numeric } from "./dialog.tsx";
import type { Kind } from "./listing.tsx";
import { fromNow } from "./wording.ts";

export const claims: Kind<ClaimBody> = {
  singular: "claim",
  plural: "claims",
  verb: "Claim",
  columns: {
    Expires: ({ expiresAt }) =>
      expiresAt ? (
        <time dateTime={expiresAt} title={expiresAt}>
          {fromNow(expiresAt)}
        </time>
      ) : (
        <span class="muted">never</span>
      ),
  },
  draws: ({ draining }) => !draining,
  noPool: "",
  fields: ({ type, maxTtlSeconds }) => (
    <>
      <Field label="Exact value" name="value" hint="any free one" />
      <Field label="How many" name="count" hint="1" isNumber />
      {!type.endsWith("Port") && (
        <label>
          Family
          <select name="family">
            <option value="">the pool's first</option>
            <option>IPv4</option>
            <option>IPv6</option>
          </select>
        </label>
      )}
      {type === "Subnet" && <Field label="Prefix length" name="prefixLength" hint="the pool's" isNumber />}
      <Field
        label="Seconds to live"
        name="ttl"
        hint={maxTtlSeconds ? `at most ${maxTtlSeconds}` : "for ever"}
        isNumber
      />
    </>
  ),
  spec: ({ pool, value, count, family, prefixLength, ttl }) => ({
    requests: [
      { pool, value: numeric(value), count: numeric(count), family, prefixLength: numeric(prefixLength) },
    ],
    ttlSeconds: numeric(ttl),
  }),
};
