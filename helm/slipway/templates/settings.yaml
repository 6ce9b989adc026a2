{{- range ternary (keys .Values.services | sortAlpha) (list "all-in-one") (eq .Values.mode "services") }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "slipway.metadata" (list $ .) | nindent 2 }}
data:
  settings.yaml: |
    {{- include "slipway.settings" (list $ .) | nindent 4 }}
{{- end }}
