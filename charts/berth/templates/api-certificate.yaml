{{- $tls := .Values.api.tls }}
{{- if and (include "berth.hasApi" .) $tls.enabled (not $tls.secretName) }}
{{- $names := include "berth.apiNames" . }}
{{- if $tls.issuerRef }}
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  {{- include "berth.metadata" (list . "berth-api" "api") | nindent 2 }}
spec:
  secretName: berth-api-tls
  dnsNames: {{ $names }}
  issuerRef: {{ toJson $tls.issuerRef }}
{{- else }}
{{- /* An upgrade keeps the certificate unless its names change. The authority's key is not kept at all. */}}
{{- $before := lookup "v1" "Secret" .Release.Namespace "berth-api-tls" }}
{{- $data := $before.data }}
{{- if ne (dig "metadata" "annotations" "berth.dev/dns-names" "" $before) $names }}
{{- $authority := genCA "berth-api-ca" 3650 }}
{{- $pair := genSignedCert "berth-api" (list "127.0.0.1" "::1") (fromJsonArray $names) 3650 $authority }}
{{- $data = dict "ca.crt" (b64enc $authority.Cert) "tls.crt" (b64enc $pair.Cert) "tls.key" (b64enc $pair.Key) }}
{{- end }}
apiVersion: v1
kind: Secret
metadata:
  {{- include "berth.metadata" (list . "berth-api-tls" "api") | nindent 2 }}
  annotations:
    berth.dev/dns-names: {{ quote $names }}
type: kubernetes.io/tls
data: {{ toJson $data }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "berth.metadata" (list . "berth-api-ca" "api") | nindent 2 }}
data:
  ca.crt: {{ get $data "ca.crt" | b64dec | quote }}
---
{{- $rule := dict "apiGroups" (list "") "resources" (list "configmaps") "resourceNames" (list "berth-api-ca") "verbs" (list "get") }}
{{- $everyone := dict "apiGroup" "rbac.authorization.k8s.io" "kind" "Group" "name" "system:authenticated" }}
{{- include "berth.grant" (dict "root" . "name" "berth-api-ca" "namespace" .Release.Namespace "rules" (list $rule) "subject" $everyone) }}
{{- end }}
{{- end }}
