# What each program may do, by feature. `in` is the whole cluster, Berth's own namespace, or the feature's namespaces.
# With observeOnly, only get, list and watch are given.

always:
  # The ledger, its marker, and the key with which replicas relay commits.
  - {for: [api, controller], in: own, resources: [configmaps], verbs: [get, list, create, update, patch, delete]}
  - {for: [api, controller], in: cluster, group: berth.dev, resources: [ledgers], verbs: [get, create]}
  - {for: [api, controller], in: own, resources: [secrets], verbs: [create]}
  - {for: [api, controller], in: own, resources: [secrets], names: [berth-relay], verbs: [get]}
  # Uses and holds.
  - {for: [api, controller], in: cluster, resources: [services, namespaces], verbs: [get, list, watch]}
  - {for: [api, controller], in: own, resources: [services], verbs: [create, update, patch, delete]}
  # Who calls, and what they may do.
  - {for: [api], in: cluster, group: authentication.k8s.io, resources: [tokenreviews], verbs: [create]}
  - {for: [api], in: cluster, group: authorization.k8s.io, resources: [subjectaccessreviews], verbs: [create]}
  # Resources, their finalizers and their status.
  - for: [controller]
    in: cluster
    group: berth.dev
    resources: [pools, reservations, pins, claims, forwards, discoveries]
    verbs: [get, list, watch]
  - for: [controller]
    in: cluster
    group: berth.dev
    resources: [claims, forwards, pools/status, reservations/status, pins/status, claims/status, forwards/status, discoveries/status]
    verbs: [patch]
  # Repair, and the Events that explain it.
  - {for: [controller], in: cluster, resources: [services], verbs: [patch]}
  - {for: [controller], in: cluster, resources: [events], verbs: [create]}
  # Leader election.
  - {for: [controller], in: own, group: coordination.k8s.io, resources: [leases], verbs: [get, create, update]}

webhook:
  # Its certificate and its registration. It may not create the latter, which would outlive the release.
  - {for: [controller], in: own, resources: [secrets], names: [berth-webhook], verbs: [get, list, watch, update]}
  - for: [controller]
    in: cluster
    group: admissionregistration.k8s.io
    resources: [mutatingwebhookconfigurations]
    names: [berth]
    verbs: [get, list, watch, patch]
  # Whether a refusal may name the holder.
  - {for: [controller], in: cluster, group: authorization.k8s.io, resources: [subjectaccessreviews], verbs: [create]}

# An Address or Subnet pool is first checked against what the cluster itself uses.
addressPools:
  - {for: [controller], in: cluster, resources: [nodes], verbs: [get, list, watch]}
  - {for: [controller], in: cluster, group: networking.k8s.io, resources: [servicecidrs], verbs: [list, watch]}

loadBalancers:
  - {for: [controller], in: cluster, resources: [services/status], verbs: [patch]}

podCIDRs:
  - {for: [controller], in: cluster, resources: [nodes], verbs: [patch]}

kopsHosts:
  - {for: [controller], in: kops, group: kops.k8s.io, resources: [hosts], verbs: [get, list, watch]}

discovery:
  - {for: [controller], in: discovery, resources: [services], verbs: [create, delete]}
  - {for: [controller], in: discovery, resources: [configmaps], verbs: [get, list, watch, create, patch]}
  - {for: [controller], in: discovery, group: discovery.k8s.io, resources: [endpointslices], verbs: [list, watch]}

ingressNginx:
  - {for: [api, controller], in: ingressNginx, resources: [configmaps], verbs: [get, list, watch, create, patch, delete]}
  - {for: [api, controller], in: ingressNginx, resources: [services], verbs: [patch]}

gateway:
  - {for: [api, controller], in: cluster, group: gateway.networking.k8s.io, resources: [gateways], verbs: [get, list, watch, patch]}
  - for: [api, controller]
    in: cluster
    group: gateway.networking.k8s.io
    resources: [listenersets, tcproutes, udproutes]
    verbs: [get, list, watch, create, patch, delete]
