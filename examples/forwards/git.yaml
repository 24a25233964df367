# Ports in a Flux HelmRelease of ingress-nginx. It needs no cluster:
#   berth-api --config git.yaml --ssh-key deploy-key --git-known-hosts known_hosts
#   berth forward add postgres --pool gitops --to postgres:5432 -n team-a
apiVersion: berth.dev/v1alpha1
kind: Pool
metadata:
  name: gitops
spec:
  type: Port
  ranges: [49152-65534]
  forward:
    address: edge.example.com
    git:
      url: ssh://git@example.com/infra.git
      branch: main
      path: ingress/release.yaml
