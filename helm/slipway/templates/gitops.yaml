{{- if include "slipway.watchFlags" . }}
{{- $rules := include "slipway.identityRules" . | fromYamlArray }}
{{- if or .Values.gitops.namespaces .Values.gitops.adminNamespaces }}
{{- $rules = concat $rules (include "slipway.resourceRules" . | fromYamlArray) }}
{{- /* They are not in crds/, because Helm would never upgrade them there. */}}
{{- if .Values.gitops.installCrds }}
{{ .Files.Get "files/crds.yaml" }}
{{- end }}
{{- end }}
{{- include "slipway.watchRole" (list . "" $rules) }}
{{- range .Values.gitops.discovery.namespaces }}
{{- include "slipway.watchRole" (list $ . (include "slipway.discoveryRules" $ | fromYamlArray)) }}
{{- end }}
{{- if eq .Values.mode "services" }}
{{- $this := list . "controller" }}
---
# Work goes on without the controller, and it stores nothing, so one replica is enough.
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "slipway.metadata" $this | nindent 2 }}
spec:
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels:
      {{- include "slipway.pods" $this | nindent 6 }}
  template:
    {{- include "slipway.pod" $this | nindent 4 }}
{{- end }}
{{- end }}
