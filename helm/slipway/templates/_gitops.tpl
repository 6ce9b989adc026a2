{{/* The flags that say what to watch, as the items of a list. It is empty if nothing is watched. */}}
{{- define "slipway.watchFlags" -}}
{{- with .Values.gitops }}
{{- range $namespace, $selector := .namespaces }}
- {{ printf "--resource-namespace=%s=%s" $namespace $selector | quote }}
{{- end }}
{{- range .adminNamespaces }}
- {{ printf "--admin-namespace=%s" . | quote }}
{{- end }}
{{- range .discovery.namespaces }}
- {{ printf "--discover=%s" . | quote }}
{{- end }}
{{- if .discovery.namespaces }}
- {{ printf "--discovery-grace-period=%s" .discovery.gracePeriod | quote }}
{{- end }}
{{- end }}
{{- end }}

{{- define "slipway.accountVolume" -}}
- name: account
  projected:
    sources:
      - serviceAccountToken: {path: token}
      - configMap:
          name: kube-root-ca.crt
          items: [{key: ca.crt, path: ca.crt}]
{{- end }}

{{/* The controller is a client of the gateway, and gets neither Kafka's login nor the encryption key. */}}
{{- define "slipway.controllerContainer" -}}
{{- $ := first . -}}
name: controller
{{ include "slipway.containerBasics" $ }}
args:
  - controller
  - --url={{ ternary "http" "https" (empty $.Values.tlsSecret) }}://{{ include "slipway.name" $ }}:{{ $.Values.service.port }}
  - --service-account-dir=/etc/slipway/account
  {{- if $.Values.tlsSecret }}
  - --gateway-certificate=/etc/slipway/tls/tls.crt
  {{- end }}
  {{- include "slipway.watchFlags" $ | trim | nindent 2 }}
env:
  - name: SLIPWAY_API_TOKEN
    valueFrom:
      secretKeyRef: {name: {{ include "slipway.secretName" (list $ "apiToken") | quote }}, key: {{ quote $.Values.secrets.apiToken.key }}}
  {{- range $.Values.pod.env }}
  - {{ toJson . }}
  {{- end }}
resources:
  {{- toYaml $.Values.gitops.resources | nindent 2 }}
volumeMounts:
  - {name: tmp, mountPath: /tmp}
  - {name: account, mountPath: /etc/slipway/account, readOnly: true}
  {{- if $.Values.tlsSecret }}
  - {name: tls, mountPath: /etc/slipway/tls, readOnly: true}
  {{- end }}
{{- end }}

{{- define "slipway.controllerVolumes" -}}
- name: tmp
  emptyDir: {sizeLimit: 256Mi}
{{ include "slipway.accountVolume" . }}
{{- with (first .).Values.tlsSecret }}
- name: tls
  secret:
    secretName: {{ quote . }}
    items: [{key: tls.crt, path: tls.crt}]
{{- end }}
{{- end }}

{{/* A role and its binding to Slipway's account. Takes (list $ NAMESPACE RULES), with no namespace for a ClusterRole. */}}
{{- define "slipway.watchRole" -}}
{{- $ := first . }}
{{- $kind := ternary "ClusterRole" "Role" (empty (index . 1)) }}
{{- $name := printf "%s:%s:gitops" $.Release.Namespace (include "slipway.name" $) }}
{{- $metadata := dict "name" $name "labels" (include "slipway.labels" $ | fromYaml) }}
{{- with index . 1 }}{{ $_ := set $metadata "namespace" . }}{{ end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata: {{ toJson $metadata }}
rules: {{ toJson (last .) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata: {{ toJson $metadata }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: {{ quote $name }}}
subjects:
  - {kind: ServiceAccount, name: {{ include "slipway.name" $ }}, namespace: {{ quote $.Release.Namespace }}}
{{- end }}

{{- define "slipway.identityRules" }}
- {apiGroups: [""], resources: [namespaces], verbs: [get], resourceNames: [kube-system]}
{{- end }}

{{- define "slipway.resourceRules" }}
- {apiGroups: [slipway.dev], resources: [rollouts, campaigns, upgradepolicies], verbs: [get, list, watch, patch]}
- {apiGroups: [slipway.dev], resources: [rollouts/status, campaigns/status, upgradepolicies/status], verbs: [get, patch]}
{{- end }}

{{- define "slipway.discoveryRules" }}
- {apiGroups: [""], resources: [secrets], verbs: [get, list, watch]}
- {apiGroups: [""], resources: [events], verbs: [create]}
{{- end }}
