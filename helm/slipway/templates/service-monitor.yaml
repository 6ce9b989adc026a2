{{- with .Values.serviceMonitor }}
{{- if .enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- include "slipway.metadata" (list $ "") | nindent 2 }}
    {{- with .labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels:
      {{- include "slipway.pods" (list $ "pods") | nindent 6 }}
  endpoints:
    {{- range $port := list "api" "metrics" }}
    - port: {{ $port }}
      path: /actuator/prometheus
      interval: {{ $.Values.serviceMonitor.interval }}
      # Slipway's series have a label named service.
      honorLabels: true
      authorization:
        credentials:
          name: {{ include "slipway.secretName" (list $ "metricsToken") | quote }}
          key: {{ quote $.Values.secrets.metricsToken.key }}
      {{- if and (eq $port "api") $.Values.tlsSecret }}
      scheme: https
      tlsConfig: {{ toJson $.Values.serviceMonitor.tlsConfig }}
      {{- end }}
    {{- end }}
{{- end }}
{{- end }}
