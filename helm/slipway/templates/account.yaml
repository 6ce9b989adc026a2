apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "slipway.metadata" (list . "") | nindent 2 }}
automountServiceAccountToken: false

{{- /* Grants the same rules as `slipway cluster manifest`. They are listed in _rbac-rules.tpl. */}}
{{- with .Values.allInOne.inCluster }}
{{- if .enabled }}
{{- $jobs := concat (list "slipway-system") .jobNamespaces (list .runPlans) | compact | uniq }}
{{- $name := printf "%s:%s" $.Release.Namespace (include "slipway.name" $) }}
{{- if .createJobNamespace }}
---
apiVersion: v1
kind: Namespace
metadata:
  name: slipway-system
  labels:
    {{- include "slipway.labels" $ | nindent 4 }}
    pod-security.kubernetes.io/enforce: privileged
  annotations:
    # A Job may still be running on a node.
    helm.sh/resource-policy: keep
{{- end }}
{{- $options := . }}
{{- $rules := include "slipway.rbacRules" $ | fromYamlArray }}
{{- $granted := dict "ALWAYS" true "TO_SURGE" (ne (toString .surge) "false") "TO_DELETE_PODS" .deletePods "TO_CHECK_PASSWORDS" (ne .passwords "unseen") "TO_REPAIR_PASSWORDS" (eq .passwords "repair") }}
{{- $namespaces := dict "CLUSTER" (list "") "KUBE_SYSTEM" (list "kube-system") "KUBE_NODE_LEASE" (list "kube-node-lease") "DEFAULT" (list "default") "JOB_NAMESPACES" $jobs "PLAN_NAMESPACES" (compact (list .runPlans)) }}
{{- range $namespace := concat (list "" "kube-system" "kube-node-lease" "default") $jobs | uniq }}
{{- $kind := ternary "ClusterRole" "Role" (empty $namespace) }}
{{- $metadata := dict "name" $name "labels" (include "slipway.labels" $ | fromYaml) }}
{{- with $namespace }}{{ $_ := set $metadata "namespace" . }}{{ end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata:
  {{- toYaml $metadata | nindent 2 }}
rules:
  {{- if not $namespace }}
  - {apiGroups: [""], resources: [namespaces], verbs: [get], resourceNames: {{ prepend $jobs "kube-system" | uniq | toJson }}}
  {{- range $options.gateResources }}
  {{- $parts := splitList "." . }}
  - {apiGroups: [{{ rest $parts | join "." | quote }}], resources: [{{ first $parts | quote }}], verbs: [list]}
  {{- end }}
  {{- end }}
  {{- range $rules }}
  {{- if and (get $granted .granted) (has $namespace (get $namespaces .scope)) }}
  - {{ toJson .rule }}
  {{- end }}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata:
  {{- toYaml $metadata | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: {{ quote $name }}}
subjects:
  - {kind: ServiceAccount, name: {{ include "slipway.name" $ }}, namespace: {{ quote $.Release.Namespace }}}
{{- end }}
{{- end }}
{{- end }}
