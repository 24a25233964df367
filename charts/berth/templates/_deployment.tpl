{{/*
A program's Deployment, ServiceAccount and disruption budget. Takes a dict of root, program, args, ports (the
first serves the probes), scheme, secrets (folder: Secret) and apiServer (HOST:PORT, to run on the host's network).
*/}}
{{- define "berth.deployment" }}
{{- $values := .root.Values }}
{{- $own := get $values .program }}
{{- $name := printf "berth-%s" .program }}
{{- $metadata := include "berth.metadata" (list .root $name .program) }}
{{- $replicas := include "berth.replicas" (list .root .program) | int }}
{{- $secrets := .secrets | default dict }}
{{- with $values.forwards.git }}
{{- if or .sshKey .knownHosts .credentials }}
{{- $_ := set $secrets "git" (required "forwards.git.secretName must name the Secret that has these keys" .secretName) }}
{{- end }}
{{- end }}
{{- $probe := dict "port" (first .ports).name "scheme" (.scheme | default "HTTP") }}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- $metadata | nindent 2 }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- $metadata | nindent 2 }}
spec:
  replicas: {{ $replicas }}
  selector:
    matchLabels:
      {{- include "berth.selector" .program | nindent 6 }}
  strategy:
    type: RollingUpdate
    # On the host's network a new pod needs the ports of the old one.
    rollingUpdate: {{ if .apiServer }}{maxSurge: 0, maxUnavailable: 1}{{ else }}{maxSurge: 1, maxUnavailable: 0}{{ end }}
  template:
    metadata:
      labels:
        {{- merge (include "berth.selector" .program | fromYaml) (include "berth.labels" .root | fromYaml) $own.podLabels | toYaml | nindent 8 }}
      {{- with $own.podAnnotations }}
      annotations: {{ toJson . }}
      {{- end }}
    spec:
      serviceAccountName: {{ $name }}
      # Variables for each Service would look like Berth's own settings, and every hold is a Service.
      enableServiceLinks: false
      {{- $tolerations := $own.tolerations }}
      {{- if .apiServer }}
      hostNetwork: true
      dnsPolicy: Default
      {{- range list "node.kubernetes.io/not-ready" "node.kubernetes.io/network-unavailable" "node-role.kubernetes.io/control-plane" "node.cloudprovider.kubernetes.io/uninitialized" }}
      {{- $tolerations = append $tolerations (dict "key" . "operator" "Exists" "effect" "NoSchedule") }}
      {{- end }}
      {{- $tolerations = append $tolerations (dict "key" "node.kubernetes.io/not-ready" "operator" "Exists" "effect" "NoExecute") }}
      {{- end }}
      {{- $priority := $own.priorityClassName | default (ternary "" "system-cluster-critical" (empty .apiServer)) }}
      {{- range $field, $value := dict "tolerations" $tolerations "priorityClassName" $priority "nodeSelector" $own.nodeSelector "affinity" $own.affinity "imagePullSecrets" $values.imagePullSecrets "securityContext" $values.podSecurityContext }}
      {{- if $value }}
      {{ $field }}: {{ toJson $value }}
      {{- end }}
      {{- end }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "berth.selector" .program | nindent 14 }}
      containers:
        - name: {{ .program }}
          {{- with $values.image }}
          image: {{ printf "%s:%s%s" .repository (.tag | default $.root.Chart.AppVersion) (ternary "" (print "@" .digest) (empty .digest)) | quote }}
          imagePullPolicy: {{ .pullPolicy }}
          {{- end }}
          command: [{{ $name }}]
          args:
            - --namespace={{ .root.Release.Namespace }}
            - --log-level={{ $values.logLevel }}
            {{- range concat .args (include "berth.gitArgs" .root | fromYamlArray) $own.extraArgs }}
            - {{ quote . }}
            {{- end }}
          env:
            - name: POD_IP
              valueFrom: {fieldRef: {fieldPath: status.podIP}}
            {{- with .apiServer }}
            - name: KUBERNETES_SERVICE_HOST
              value: {{ regexReplaceAll ":[0-9]+$" . "" | trimAll "[]" | quote }}
            - name: KUBERNETES_SERVICE_PORT
              value: {{ regexFind "[0-9]+$" . | quote }}
            {{- end }}
            {{- range $own.extraEnv }}
            - {{ toJson . }}
            {{- end }}
          ports: {{ toJson .ports }}
          # Ten minutes, since a program waits for the API server and reads the cluster before it serves.
          startupProbe:
            httpGet: {{ merge (dict "path" "/healthz") $probe | toJson }}
            periodSeconds: 2
            failureThreshold: 300
          livenessProbe:
            httpGet: {{ merge (dict "path" "/healthz") $probe | toJson }}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {{ merge (dict "path" "/readyz") $probe | toJson }}
            periodSeconds: 5
            timeoutSeconds: 5
          # Lets the Service stop sending requests first.
          lifecycle: {preStop: {sleep: {seconds: 3}}}
          resources: {{ toJson $own.resources }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            {{- range $folder, $_ := $secrets }}
            - {name: {{ $folder }}, mountPath: /var/run/berth/{{ $folder }}, readOnly: true}
            {{- end }}
      volumes:
        # For the git back end's clones.
        - {name: tmp, emptyDir: {}}
        {{- range $folder, $secret := $secrets }}
        - {name: {{ $folder }}, secret: {secretName: {{ quote $secret }}}}
        {{- end }}
{{- if gt $replicas 1 }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- $metadata | nindent 2 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "berth.selector" .program | nindent 6 }}
{{- end }}
{{- end }}
