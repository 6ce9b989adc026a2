{{/* Merges one component's values for a field over the values for all components. Takes (list $ COMPONENT FIELD). */}}
{{- define "slipway.given" -}}
{{- $ := first . }}
{{- $component := index . 1 }}
{{- $field := last . }}
{{- $given := deepCopy (get $.Values $field) }}
{{- range $name, $service := $.Values.services }}
  {{- if has $component (list $name "all-in-one") }}
    {{- range $key, $value := get $service $field | default dict }}
      {{- $_ := set $given $key $value }}
    {{- end }}
  {{- end }}
{{- end }}
{{- toYaml $given }}
{{- end }}

{{/* A component's settings.yaml. Takes (list $ COMPONENT). */}}
{{- define "slipway.settings" -}}
{{- $ := first . }}
{{- $component := last . }}
{{- $settings := dict }}
{{- if ne $component "all-in-one" }}
  {{- with $.Values.kafka }}
    {{- $_ := set $settings "slipway.kafka.bootstrap-servers" .bootstrapServers }}
    {{- $_ := set $settings "slipway.kafka.topic-prefix" .topicPrefix }}
    {{- $protocol := ternary "SSL" "PLAINTEXT" .tls.enabled }}
    {{- with .sasl.mechanism }}
      {{- $protocol = printf "SASL_%s" $protocol }}
      {{- $_ := set $settings "slipway.kafka.properties.sasl.mechanism" . }}
    {{- end }}
    {{- $_ := set $settings "slipway.kafka.properties.security.protocol" $protocol }}
    {{- if .tls.ca.name }}
      {{- $_ := set $settings "slipway.kafka.properties.ssl.truststore.type" "PEM" }}
    {{- end }}
  {{- end }}
{{- end }}
{{- if eq $component (include "slipway.front" $) }}
  {{- if $.Values.tlsSecret }}
    {{- $_ := set $settings "server.ssl.certificate" "/etc/slipway/tls/tls.crt" }}
    {{- $_ := set $settings "server.ssl.certificate-private-key" "/etc/slipway/tls/tls.key" }}
  {{- end }}
  {{- if $.Values.ingress.enabled }}
    {{- $_ := set $settings "server.forward-headers-strategy" "native" }}
    {{- with $.Values.ingress.host }}
      {{- $_ := set $settings "slipway.webhooks.web-url" (printf "https://%s" .) }}
    {{- end }}
    {{- with $.Values.ingress.trustedProxies }}
      {{- $_ := set $settings "server.tomcat.remoteip.internal-proxies" . }}
    {{- end }}
  {{- end }}
{{- end }}
{{- range $key, $value := include "slipway.given" (append . "settings") | fromYaml }}
  {{- $_ := set $settings $key $value }}
{{- end }}
{{- toYaml $settings }}
{{- end }}

{{/* The Secrets that a component needs, keyed by the setting that each holds. Takes (list $ COMPONENT). */}}
{{- define "slipway.secretSettings" -}}
{{- $ := first . }}
{{- $component := last . }}
{{- $secrets := dict }}
{{- $own := list "encryptionKey" "metricsToken" }}
{{- if $.Values.secrets.previousEncryptionKeys.name }}{{ $own = append $own "previousEncryptionKeys" }}{{ end }}
{{- if eq $component (include "slipway.front" $) }}{{ $own = append $own "apiToken" }}{{ end }}
{{- if ne $component "all-in-one" }}
  {{- with $.Values.kafka }}
    {{- if .tls.ca.name }}
      {{- $_ := set $secrets "slipway.kafka.properties.ssl.truststore.certificates" .tls.ca }}
    {{- end }}
    {{- if .sasl.mechanism }}
      {{- $name := (get $.Values.services $component).kafkaSecret | default .sasl.secret.name }}
      {{- $_ := set $secrets "slipway.kafka.properties.sasl.jaas.config" (dict "name" $name "key" .sasl.secret.key) }}
    {{- end }}
  {{- end }}
{{- end }}
{{- range $own }}
  {{- $source := dict "name" (include "slipway.secretName" (list $ .)) "key" (get $.Values.secrets .).key }}
  {{- $_ := set $secrets (printf "slipway.%s" (kebabcase .)) $source }}
{{- end }}
{{- mergeOverwrite $secrets (include "slipway.given" (append . "secretSettings") | fromYaml) | toYaml }}
{{- end }}
