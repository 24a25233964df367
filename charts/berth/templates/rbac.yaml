{{- /* Gives each program the rules of files/rights.yaml for the features that are on. */}}
{{- $values := .Values }}
{{- $on := dict
  "always" true
  "webhook" (include "berth.hasWebhook" .)
  "addressPools" (or $values.addressPools.enabled $values.loadBalancers.enabled $values.podCIDRs.enabled)
  "loadBalancers" $values.loadBalancers.enabled
  "podCIDRs" $values.podCIDRs.enabled
  "kopsHosts" (and $values.podCIDRs.enabled $values.podCIDRs.kopsHosts)
  "discovery" $values.discovery.enabled
  "ingressNginx" $values.forwards.ingressNginx.namespaces
  "gateway" $values.forwards.gateway.enabled
}}
{{- $places := dict
  "cluster" (list "")
  "own" (list .Release.Namespace)
  "kops" (list "kops-system")
  "discovery" $values.discovery.namespaces
  "ingressNginx" $values.forwards.ingressNginx.namespaces
}}
{{- range $program := include "berth.programs" . | splitList " " }}
{{- $byNamespace := dict }}
{{- range $feature, $rights := $.Files.Get "files/rights.yaml" | fromYaml }}
{{- range $right := $rights }}
{{- $verbs := $right.verbs }}
{{- if $values.observeOnly }}
{{- $verbs = without $verbs "create" "update" "patch" "delete" }}
{{- end }}
{{- if and (get $on $feature) (has $program $right.for) $verbs }}
{{- $rule := dict "apiGroups" (list ($right.group | default "")) "resources" $right.resources "verbs" $verbs }}
{{- with $right.names }}{{ $_ := set $rule "resourceNames" . }}{{ end }}
{{- range get $places $right.in }}
{{- $_ := set $byNamespace . (append (get $byNamespace . | default list) $rule | uniq) }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}
{{- $name := print "berth-" $program }}
{{- $account := dict "kind" "ServiceAccount" "name" $name "namespace" $.Release.Namespace }}
{{- range $namespace, $rules := $byNamespace }}
{{- include "berth.grant" (dict "root" $ "name" $name "namespace" $namespace "rules" $rules "subject" $account) }}
{{- end }}
{{- end }}
