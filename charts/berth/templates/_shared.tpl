{{/* A cluster has one Berth, so objects have fixed names whatever the release is called. */}}

{{- define "berth.labels" -}}
app.kubernetes.io/name: berth
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/* Takes a program: api or controller. */}}
{{- define "berth.selector" -}}
app.kubernetes.io/name: berth
app.kubernetes.io/component: {{ . }}
{{- end }}

{{/* Takes the root, a name and a program. */}}
{{- define "berth.metadata" -}}
name: {{ index . 1 }}
namespace: {{ (first .).Release.Namespace | quote }}
labels:
  {{- include "berth.labels" (first .) | nindent 2 }}
  app.kubernetes.io/component: {{ index . 2 }}
{{- end }}

{{/* Each of these is "true" or empty. */}}
{{- define "berth.hasApi" }}{{ if and .Values.api.enabled (not .Values.observeOnly) }}true{{ end }}{{ end }}
{{- define "berth.hasWebhook" }}{{ if and .Values.webhook.enabled (not .Values.observeOnly) }}true{{ end }}{{ end }}

{{- define "berth.programs" }}controller{{ if include "berth.hasApi" . }} api{{ end }}{{ end }}

{{/* Takes the root and a program. A dry run takes no Lease, so a second one would say everything twice. */}}
{{- define "berth.replicas" }}
{{- ternary 1 (get (first .).Values (last .)).replicas (first .).Values.observeOnly }}
{{- end }}

{{- define "berth.gitArgs" }}
{{- with .Values.forwards.git }}
{{- range $flag, $key := dict "ssh-key" .sshKey "git-known-hosts" .knownHosts "git-credentials" .credentials }}
{{- if $key }}
- --{{ $flag }}=/var/run/berth/git/{{ $key }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}

{{- define "berth.apiNames" }}
{{- $service := printf "berth-api.%s" .Release.Namespace }}
{{- $own := list "berth-api" $service (printf "%s.svc" $service) (printf "%s.svc.%s" $service .Values.clusterDomain) "localhost" }}
{{- concat $own .Values.api.tls.dnsNames | toJson }}
{{- end }}
