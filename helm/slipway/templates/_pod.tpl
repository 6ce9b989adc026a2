{{/* The pod template of a service, or of the all-in-one pod. Takes (list $ COMPONENT). */}}
{{- define "slipway.pod" -}}
{{- $ := first . }}
{{- $component := last . }}
{{- $alone := eq $component "all-in-one" }}
{{- $stays := or (eq $.Values.onDrain "stay") (and $alone (eq $.Values.onDrain "auto")) }}
{{- $pod := $.Values.pod -}}
metadata:
  labels:
    {{- merge (include "slipway.pods" . | fromYaml) (include "slipway.labels" $ | fromYaml) $pod.labels | toYaml | nindent 4 }}
  annotations:
    {{- $annotations := dict
          "checksum/settings" (include "slipway.settings" . | sha256sum)
          "slipway.dev/drain" (ternary "leave" "evict" $stays)
          "cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes" "tmp" }}
    {{- merge $annotations $pod.annotations | toYaml | nindent 4 }}
spec:
  serviceAccountName: {{ include "slipway.name" $ }}
  automountServiceAccountToken: false
  # Service links would add variables that start with SLIPWAY_ and look like settings.
  enableServiceLinks: false
  # Slipway takes up to 30 s to hand over its work.
  terminationGracePeriodSeconds: 45
  securityContext:
    {{- toYaml $pod.securityContext | nindent 4 }}
  {{- with $.Values.image.pullSecrets }}
  imagePullSecrets:
    {{- range . }}
    - name: {{ quote . }}
    {{- end }}
  {{- end }}
  {{- range $field := list "priorityClassName" "nodeSelector" }}
  {{- with get $pod $field }}
  {{ $field }}: {{ toJson . }}
  {{- end }}
  {{- end }}
  {{- $cordon := dict "key" "node.kubernetes.io/unschedulable" "operator" "Exists" "effect" "NoSchedule" }}
  {{- with ternary (append $pod.tolerations $cordon) $pod.tolerations $stays }}
  tolerations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
  {{- $affinity := deepCopy $pod.affinity }}
  {{- if not $alone }}
  # A preference, not a requirement: a Pending replica would use up the PodDisruptionBudget and block the next drain.
  topologySpreadConstraints:
    - topologyKey: kubernetes.io/hostname
      maxSkew: 1
      whenUnsatisfiable: ScheduleAnyway
      matchLabelKeys: [pod-template-hash]
      labelSelector:
        matchLabels:
          {{- include "slipway.pods" . | nindent 10 }}
  {{- /* This is not a second spread constraint, because the scheduler would then ignore both on nodes that have no zone. */}}
  {{- $zones := dict "topologyKey" "topology.kubernetes.io/zone" "labelSelector" (dict "matchLabels" (include "slipway.pods" . | fromYaml)) }}
  {{- $apart := dict "preferredDuringSchedulingIgnoredDuringExecution" (list (dict "weight" 100 "podAffinityTerm" $zones)) }}
  {{- $affinity = merge $affinity (dict "podAntiAffinity" $apart) }}
  {{- end }}
  {{- with $affinity }}
  affinity:
    {{- toYaml . | nindent 4 }}
  {{- end }}
  containers:
    {{- $controller := eq $component "controller" }}
    - {{ include (ternary "slipway.controllerContainer" "slipway.container" $controller) . | indent 6 | trim }}
  volumes:
    {{- include (ternary "slipway.controllerVolumes" "slipway.volumes" $controller) . | trim | nindent 4 }}
{{- end }}

{{- define "slipway.containerBasics" -}}
{{- with $.Values.image -}}
image: "{{ .repository }}{{ if .digest }}@{{ .digest }}{{ else }}:{{ .tag | default $.Chart.AppVersion }}{{ end }}"
imagePullPolicy: {{ .pullPolicy }}
{{- end }}
terminationMessagePolicy: FallbackToLogsOnError
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]
{{- end }}

{{- define "slipway.container" -}}
{{- $ := first . }}
{{- $component := last . }}
{{- $alone := eq $component "all-in-one" }}
{{- $front := eq $component (include "slipway.front" $) }}
{{- $tls := and $front (not (empty $.Values.tlsSecret)) }}
{{- $port := ternary 8080 8081 $front }}
{{- $own := ternary $.Values.allInOne (get $.Values.services $component) $alone -}}
name: {{ $component }}
{{ include "slipway.containerBasics" $ }}
{{- if $alone }}
args:
  - serve
  - --address=0.0.0.0
  - --port={{ $port }}
  - --data-dir=/var/lib/slipway/data
  {{- if $own.inCluster.enabled }}
  - --in-cluster
  - --service-account-dir=/etc/slipway/account
  - --cluster-name={{ $own.inCluster.name }}
  {{- with $own.inCluster.runPlans }}
  - --run-plans={{ . }}
  {{- end }}
  {{- end }}
  {{- with include "slipway.watchFlags" $ }}
  {{- trim . | nindent 2 }}
  {{- if $tls }}
  - --gateway-certificate=/etc/slipway/tls/tls.crt
  {{- end }}
  {{- end }}
  {{- if $own.rolloutsConfigMap }}
  - --watch=/etc/slipway/rollouts
  {{- end }}
  {{- range $own.extraArgs }}
  - {{ quote . }}
  {{- end }}
{{- else }}
args: [service, {{ $component }}, --server.address=0.0.0.0, --server.port={{ $port }}]
{{- end }}
env:
  - name: SPRING_CONFIG_IMPORT
    value: file:/etc/slipway/settings/settings.yaml,configtree:/etc/slipway/secrets/
  {{- if $alone }}
  - {name: SLIPWAY_LOG, value: stderr}
  {{- end }}
  {{- range $.Values.pod.env }}
  - {{ toJson . }}
  {{- end }}
ports:
  - {name: {{ ternary "api" "metrics" $front }}, containerPort: {{ $port }}}
{{- $scheme := ternary "HTTPS" "HTTP" $tls }}
# A service reads its topics to the end before it answers, and waits while Kafka is unavailable.
startupProbe:
  httpGet: {path: /actuator/health/liveness, port: {{ $port }}, scheme: {{ $scheme }}}
  periodSeconds: 3
  timeoutSeconds: 3
  failureThreshold: 200
livenessProbe:
  httpGet: {path: /actuator/health/liveness, port: {{ $port }}, scheme: {{ $scheme }}}
  timeoutSeconds: 5
  failureThreshold: 6
readinessProbe:
  httpGet: {path: /actuator/health/readiness, port: {{ $port }}, scheme: {{ $scheme }}}
  periodSeconds: 5
  timeoutSeconds: 5
{{- if and (eq $component "gateway") (semverCompare ">=1.30.0-0" $.Capabilities.KubeVersion.Version) }}
# Requests keep arriving until every node has removed this pod from the Service's endpoints.
lifecycle:
  preStop:
    sleep: {seconds: 5}
{{- end }}
resources:
  {{- toYaml $own.resources | nindent 2 }}
volumeMounts:
  - {name: tmp, mountPath: /tmp}
  - {name: settings, mountPath: /etc/slipway/settings, readOnly: true}
  - {name: secrets, mountPath: /etc/slipway/secrets, readOnly: true}
  {{- if $tls }}
  - {name: tls, mountPath: /etc/slipway/tls, readOnly: true}
  {{- end }}
  {{- if $alone }}
  - {name: data, mountPath: /var/lib/slipway}
  {{- if $own.inCluster.enabled }}
  - {name: account, mountPath: /etc/slipway/account, readOnly: true}
  {{- end }}
  {{- if $own.rolloutsConfigMap }}
  - {name: rollouts, mountPath: /etc/slipway/rollouts, readOnly: true}
  {{- end }}
  {{- end }}
  {{- range $.Values.pod.volumeMounts }}
  - {{ toJson . }}
  {{- end }}
{{- end }}

{{- define "slipway.volumes" -}}
{{- $ := first . }}
{{- $component := last . }}
- name: tmp
  emptyDir: {sizeLimit: 256Mi}
- name: settings
  configMap: {name: {{ include "slipway.name" $ }}-{{ $component }}}
- name: secrets
  projected:
    sources:
      {{- range $setting, $source := include "slipway.secretSettings" . | fromYaml }}
      - secret:
          name: {{ quote $source.name }}
          items: [{key: {{ quote $source.key }}, path: {{ $setting }}}]
      {{- end }}
{{- if and $.Values.tlsSecret (eq $component (include "slipway.front" $)) }}
- name: tls
  secret: {secretName: {{ quote $.Values.tlsSecret }}}
{{- end }}
{{- if eq $component "all-in-one" }}
{{- with $.Values.allInOne }}
- name: data
  persistentVolumeClaim:
    claimName: {{ .volume.existingClaim | default (printf "%s-data" (include "slipway.name" $)) | quote }}
{{- if .inCluster.enabled }}
{{ include "slipway.accountVolume" . }}
{{- end }}
{{- with .rolloutsConfigMap }}
- name: rollouts
  configMap: {name: {{ quote . }}}
{{- end }}
{{- end }}
{{- end }}
{{- range $.Values.pod.volumes }}
- {{ toJson . }}
{{- end }}
{{- end }}
