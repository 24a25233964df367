{{- /* For people and pipelines. The same rights decide what they may do through the HTTP API. None covers a status. */}}
{{- $read := list "get" "list" "watch" }}
{{- $write := concat $read (list "create" "update" "patch" "delete" "deletecollection") }}
{{- $namespaced := list "claims" "forwards" }}
{{- $all := concat $namespaced (list "pools" "reservations" "pins" "discoveries") }}
{{- range list
  (dict "name" "view" "resources" $namespaced "verbs" $read "into" (list "view"))
  (dict "name" "edit" "resources" $namespaced "verbs" $write "into" (list "edit" "admin"))
  (dict "name" "admin" "resources" $all "verbs" $write "into" list)
}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: berth-{{ .name }}
  labels:
    {{- include "berth.labels" $ | nindent 4 }}
    {{- if $.Values.userRoles.aggregate }}
    {{- range .into }}
    rbac.authorization.k8s.io/aggregate-to-{{ . }}: "true"
    {{- end }}
    {{- end }}
rules:
  - {apiGroups: [berth.dev], resources: {{ toJson .resources }}, verbs: {{ toJson .verbs }}}
{{- end }}
