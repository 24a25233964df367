{{- $ports := list (dict "name" "metrics" "containerPort" .Values.controller.port) }}
{{- $args := list (printf "--listen=[$(POD_IP)]:%d" (int .Values.controller.port)) }}
{{- if .Values.observeOnly }}
{{- $args = append $args "--dry-run" }}
{{- end }}
{{- if include "berth.hasWebhook" . }}
{{- $ports = append $ports (dict "name" "webhook" "containerPort" .Values.webhook.port) }}
{{- $args = append $args (printf "--webhook-listen=[$(POD_IP)]:%d" (int .Values.webhook.port)) }}
{{- with .Values.webhook.url }}
{{- $args = append $args (print "--webhook-url=" .) }}
{{- end }}
{{- end }}
{{- include "berth.deployment" (dict "root" . "program" "controller" "args" $args "ports" $ports "apiServer" .Values.bootstrap.apiServer) }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "berth.metadata" (list . "berth-controller" "controller") | nindent 2 }}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    {{- include "berth.selector" "controller" | nindent 4 }}
  ports:
    - {name: metrics, port: {{ .Values.controller.port }}, targetPort: metrics}
{{- if include "berth.hasWebhook" . }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "berth.metadata" (list . "berth-webhook" "webhook") | nindent 2 }}
spec:
  selector:
    {{- include "berth.selector" "controller" | nindent 4 }}
  ports:
    - {name: webhook, port: 443, targetPort: webhook}
---
# The controller fills it in. It is here so that it goes when the webhook is switched off, or with the release.
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  {{- omit (include "berth.metadata" (list . "berth" "webhook") | fromYaml) "namespace" | toYaml | nindent 2 }}
{{- end }}
