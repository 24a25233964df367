# docs/operating.md describes every value. values.schema.json refuses unknown ones.

image:
  # No image is published: build the Dockerfile, and push it where the cluster can pull it.
  repository: berth
  tag: ""
  digest: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

observeOnly: false
bootstrap:
  apiServer: ""

# Each of these gives Berth the rights for one feature. Ports and node ports need none of them.
addressPools:
  enabled: false
loadBalancers:
  enabled: false
podCIDRs:
  enabled: false
  kopsHosts: false
discovery:
  enabled: false
  namespaces: [kube-system]
forwards:
  ingressNginx:
    namespaces: []
  gateway:
    enabled: false
  git:
    secretName: ""
    sshKey: ""
    knownHosts: ""
    credentials: ""

webhook:
  enabled: true
  port: 9443
  url: ""

controller:
  replicas: 2
  port: 7371
  resources:
    requests: {cpu: 50m, memory: 160Mi}
  extraArgs: []
  extraEnv: []
  podLabels: {}
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}
  priorityClassName: ""

api:
  enabled: true
  replicas: 2
  port: 7370
  relayPort: 7372
  listenHost: ""
  service:
    type: ClusterIP
    annotations: {}
  tls:
    enabled: true
    secretName: ""
    issuerRef: {}
    dnsNames: []
  tokensSecretName: ""
  tokenAudience: ""
  pcloudPool: ""
  resources:
    requests: {cpu: 50m, memory: 160Mi}
  extraArgs: []
  extraEnv: []
  podLabels: {}
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}
  priorityClassName: ""

monitoring:
  serviceMonitor: false
  alerts: false
  labels: {}

crds:
  install: true
userRoles:
  aggregate: true
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 1000
  runAsGroup: 1000
  seccompProfile: {type: RuntimeDefault}
clusterDomain: cluster.local
logLevel: info
