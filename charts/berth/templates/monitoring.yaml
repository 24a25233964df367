{{- $monitoring := .Values.monitoring }}
{{- if $monitoring.serviceMonitor }}
{{- range $program := include "berth.programs" . | splitList " " }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- $metadata := include "berth.metadata" (list $ (print "berth-" $program) $program) | fromYaml }}
  {{- merge $metadata (dict "labels" $monitoring.labels) | toYaml | nindent 2 }}
spec:
  selector:
    matchLabels:
      {{- include "berth.selector" $program | nindent 6 }}
  endpoints:
    {{- $tls := $.Values.api.tls }}
    {{- if eq $program "controller" }}
    - port: metrics
    {{- else }}
    - port: api
      {{- if $tls.enabled }}
      scheme: https
      tlsConfig:
        serverName: berth-api.{{ $.Release.Namespace }}.svc
        ca:
          secret: {name: {{ $tls.secretName | default "berth-api-tls" | quote }}, key: ca.crt}
      {{- end }}
    {{- end }}
{{- end }}
{{- end }}
{{- if $monitoring.alerts }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- $metadata := include "berth.metadata" (list . "berth" "alerts") | fromYaml }}
  {{- merge $metadata (dict "labels" $monitoring.labels) | toYaml | nindent 2 }}
spec:
  {{- .Files.Get "files/alerts.yaml" | nindent 2 }}
{{- end }}
