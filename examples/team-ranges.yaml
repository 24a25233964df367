# Each team's Services get node ports from the team's range, and nobody else's do. Needs the webhook.
apiVersion: berth.dev/v1alpha1
kind: Pool
metadata:
  name: team-a
spec:
  type: NodePort
  ranges: [31000-31099]
  exclusive: true
  namespaces: [team-a, team-a-staging]
  quota: 50 # for each namespace
---
apiVersion: berth.dev/v1alpha1
kind: Pool
metadata:
  name: team-b
spec:
  type: NodePort
  ranges: [31100-31199]
  autoRanges: [31120-31199] # 31100-31119 go only to manifests that name them
  exclusive: true
  namespaceSelector:
    matchLabels: {team: b}
  evict: AutoAssigned # move Services that are already on the wrong side
