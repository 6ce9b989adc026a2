apiVersion: v1
kind: Service
metadata:
  {{- include "slipway.metadata" (list . "") | nindent 2 }}
  {{- with .Values.service.annotations }}
  annotations: {{ toJson . }}
  {{- end }}
spec:
  type: {{ .Values.service.type }}
  selector:
    {{- include "slipway.pods" (list . (include "slipway.front" .)) | nindent 4 }}
  ports:
    - name: api
      port: {{ .Values.service.port }}
      targetPort: api
      appProtocol: {{ ternary "http" "https" (empty .Values.tlsSecret) }}
---
# This Service selects every pod, for scraping. Each pod has one of the two ports.
apiVersion: v1
kind: Service
metadata:
  {{- include "slipway.metadata" (list . "pods") | nindent 2 }}
    app.kubernetes.io/component: pods
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    {{- include "slipway.selector" . | nindent 4 }}
  ports:
    - {name: api, port: 8080, targetPort: api}
    - {name: metrics, port: 8081, targetPort: metrics}
{{- with .Values.ingress }}
{{- if .enabled }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "slipway.metadata" (list $ "") | nindent 2 }}
  {{- with .annotations }}
  annotations: {{ toJson . }}
  {{- end }}
spec:
  {{- with .className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- if .tlsSecret }}
  tls:
    - {hosts: [{{ quote .host }}], secretName: {{ quote .tlsSecret }}}
  {{- end }}
  rules:
    - host: {{ quote .host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: {{ include "slipway.name" $ }}
                port: {name: api}
{{- end }}
{{- end }}
{{- with .Values.networkPolicy }}
{{- if .enabled }}
---
# The services talk to each other only through Kafka, so none needs to reach another. The controller calls the gateway.
{{- $controller := and (eq $.Values.mode "services") (include "slipway.watchFlags" $) }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "slipway.metadata" (list $ "") | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "slipway.selector" $ | nindent 6 }}
  policyTypes: [Ingress{{ if .egress }}, Egress{{ end }}]
  ingress:
    - ports: [{port: 8080}]
      {{- with .apiFrom }}
      from: {{ toJson . }}
      {{- end }}
    {{- if $controller }}
    - ports: [{port: 8080}]
      from: [{podSelector: {matchLabels: {{ include "slipway.pods" (list $ "controller") | fromYaml | toJson }}}}]
    {{- end }}
    {{- with .metricsFrom }}
    - ports: [{port: 8080}, {port: 8081}]
      from: {{ toJson . }}
    {{- end }}
  {{- with .egress }}
  egress:
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
    {{- if $controller }}
    - ports: [{port: 8080}]
      to: [{podSelector: {matchLabels: {{ include "slipway.pods" (list $ "gateway") | fromYaml | toJson }}}}]
    {{- end }}
    {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}
{{- end }}
