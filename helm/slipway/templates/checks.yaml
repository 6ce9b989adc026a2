{{- /* Checks that the values schema could also make, but without explaining the failure. */}}
{{- with .Values }}
{{- if not .image.repository }}
  {{- fail "image.repository is not set. Build the image with `scripts/images --push --name REGISTRY/slipway:TAG`, and set image.repository to it" }}
{{- end }}
{{- if eq .mode "services" }}
  {{- if not .kafka.bootstrapServers }}
    {{- fail "kafka.bootstrapServers is not set. Set it to your Kafka's address, or set mode=all-in-one, which has an embedded broker" }}
  {{- end }}
  {{- if and .kafka.tls.ca.name (not .kafka.tls.enabled) }}
    {{- fail "kafka.tls.ca is set, but kafka.tls.enabled is not" }}
  {{- end }}
  {{- range $name, $service := .services }}
    {{- if ne (empty $.Values.kafka.sasl.mechanism) (empty (or $service.kafkaSecret $.Values.kafka.sasl.secret.name)) }}
      {{- fail (printf "SASL needs both kafka.sasl.mechanism and a Secret: kafka.sasl.secret.name, or services.%s.kafkaSecret" $name) }}
    {{- end }}
    {{- $given := merge (include "slipway.settings" (list $ $name) | fromYaml) (include "slipway.secretSettings" (list $ $name) | fromYaml) }}
    {{- $protocol := get $given "slipway.kafka.properties.security.protocol" | toString | upper }}
    {{- $certificate := or (hasKey $given "slipway.kafka.properties.ssl.keystore.key") (hasKey $given "slipway.kafka.properties.ssl.keystore.location") }}
    {{- if not (or (hasPrefix "SASL_" $protocol) (and (eq $protocol "SSL") $certificate) $.Values.kafka.allowUnauthenticated) }}
      {{- fail (printf "the %s has no login for Kafka, and whoever can write to Slipway's topics is root on every node. Set kafka.sasl, or give a client certificate. If something else restricts access to Kafka, set kafka.allowUnauthenticated=true" $name) }}
    {{- end }}
  {{- end }}
  {{- if .allInOne.inCluster.enabled }}
    {{- fail "allInOne.inCluster is for mode=all-in-one. With separate services, add their own cluster like any other, with `slipway cluster add`" }}
  {{- end }}
{{- else }}
  {{- if and (include "slipway.watchFlags" $) (not .allInOne.inCluster.enabled) }}
    {{- fail "the all-in-one pod watches the namespaces under gitops only with allInOne.inCluster.enabled=true" }}
  {{- end }}
  {{- if .kafka.bootstrapServers }}
    {{- fail "the all-in-one pod has its own broker. Leave out kafka.bootstrapServers, or set mode=services" }}
  {{- end }}
{{- end }}
{{- if and .ingress.enabled (not .ingress.host) }}
  {{- fail "ingress.host is not set" }}
{{- end }}
{{- if and .ingress.enabled (not .ingress.tlsSecret) (not .ingress.externalTls) }}
  {{- fail "the Ingress has no certificate, so tokens and kubeconfigs would be sent unencrypted. Set ingress.tlsSecret, or ingress.externalTls=true if the controller or a load balancer has one" }}
{{- end }}
{{- if eq $.Release.Namespace "slipway-system" }}
  {{- fail "slipway-system is for the privileged Jobs, which could mount Slipway's Secrets there. Install into another namespace" }}
{{- end }}
{{- end }}
