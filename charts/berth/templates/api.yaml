{{- if include "berth.hasApi" . }}
{{- $api := .Values.api }}
{{- /* Every interface, since `kubectl port-forward` comes in on loopback. */}}
{{- $isIPv6 := lookup "v1" "Service" "default" "kubernetes" | dig "spec" "clusterIP" "" | contains ":" }}
{{- $host := $api.listenHost | default (ternary "::" "0.0.0.0" $isIPv6) }}
{{- $args := list "--store=kubernetes" (printf "--listen=[%s]:%d" $host (int $api.port)) (printf "--relay-listen=[$(POD_IP)]:%d" (int $api.relayPort)) }}
{{- $secrets := dict }}
{{- if $api.tls.enabled }}
{{- $_ := set $secrets "tls" ($api.tls.secretName | default "berth-api-tls") }}
{{- $args = concat $args (list "--tls-cert-file=/var/run/berth/tls/tls.crt" "--tls-key-file=/var/run/berth/tls/tls.key") }}
{{- end }}
{{- with $api.tokensSecretName }}
{{- $_ := set $secrets "tokens" . }}
{{- $args = append $args "--tokens=/var/run/berth/tokens/tokens.yaml" }}
{{- end }}
{{- range $flag, $value := dict "token-audience" $api.tokenAudience "pcloud-pool" $api.pcloudPool }}
{{- if $value }}
{{- $args = append $args (printf "--%s=%s" $flag $value) }}
{{- end }}
{{- end }}
{{- $ports := list (dict "name" "api" "containerPort" $api.port) (dict "name" "relay" "containerPort" $api.relayPort) }}
{{- include "berth.deployment" (dict "root" . "program" "api" "args" $args "ports" $ports "secrets" $secrets "scheme" (ternary "HTTPS" "HTTP" $api.tls.enabled)) }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "berth.metadata" (list . "berth-api" "api") | nindent 2 }}
  {{- with $api.service.annotations }}
  annotations: {{ toJson . }}
  {{- end }}
spec:
  type: {{ $api.service.type }}
  selector:
    {{- include "berth.selector" "api" | nindent 4 }}
  ports:
    - name: api
      port: {{ $api.port }}
      targetPort: api
      appProtocol: {{ ternary "https" "http" $api.tls.enabled }}
{{- end }}
