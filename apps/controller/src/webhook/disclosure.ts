import type { BerthError } from "@berth/core/errors";
import type { Connection } from "@berth/kube/connection";
import { clusterKind, type Kind, type KubeObject } from "@berth/kube/objects";
import type { ReviewRequest } from "./review.ts";

interface AccessReview extends KubeObject {
  spec: object;
  status?: { allowed: boolean };
}

const accessReviews: Kind<AccessReview> = clusterKind(
  "authorization.k8s.io/v1",
  "SubjectAccessReview",
  "subjectaccessreviews",
);

/** A refusal names a holder in another namespace only to a caller who may list the Services there. */
export async function messageFor(
  connection: Connection,
  { namespace: own, userInfo }: ReviewRequest,
  refusal: BerthError,
): Promise<string> {
  const namespace: string = refusal.details.concealed?.namespace ?? own;
  if (namespace === own) return refusal.message;
  const { username: user, uid, groups, extra } = userInfo;
  const spec = {
    user,
    uid,
    groups,
    extra,
    resourceAttributes: { namespace, verb: "list", resource: "services" },
  };
  const review = await connection
    .create(accessReviews, { metadata: { name: "" }, spec })
    .catch(() => undefined);
  return refusal.messageFor(() => review?.status?.allowed === true);
}
