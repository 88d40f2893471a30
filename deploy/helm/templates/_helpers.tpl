{{- define "downbeat.name" -}}
{{- ternary .Release.Name (printf "%s-downbeat" .Release.Name) (contains "downbeat" .Release.Name) | trunc 63 | trimSuffix "-" -}}
{{- end -}}

{{- define "downbeat.selector" -}}
app.kubernetes.io/name: downbeat
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{- define "downbeat.metadata" -}}
name: {{ include "downbeat.name" . }}
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- include "downbeat.selector" . | nindent 2 }}
  app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
  app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end -}}

{{/* The settings file. Values under `settings` override the derived ones, except those that other objects rely on. */}}
{{- define "downbeat.settings" -}}
{{- $fixed := dict "downbeat.host" "0.0.0.0" "downbeat.port" .Values.port "downbeat.database.url" (.Values.database.url | default "/data/downbeat.db") -}}
{{- range $key, $_ := $fixed -}}
{{- if hasKey $.Values.settings $key }}{{ fail (printf "The chart sets %s. Remove it from settings, and use the values port and database.url" $key) }}{{ end -}}
{{- end -}}
{{- if regexMatch "^[a-z]+://[^/@]*:[^/@]*@|[?&]password=" .Values.database.url -}}
{{- fail "database.url contains a password, which would be stored in a ConfigMap. Put the full URL in secrets.properties, and set secretSettings" -}}
{{- end -}}
{{- $derived := dict -}}
{{- range $id, $role := .Values.keys -}}
{{- $_ := set $derived (printf "downbeat.auth.keys.%s.role" $id) $role -}}
{{- $_ := set $derived (printf "downbeat.auth.keys.%s.secret-file" $id) (printf "/etc/downbeat/secrets/key-%s" $id) -}}
{{- end -}}
{{- with .Values.conductor.url }}{{ $_ := set $derived "downbeat.conductor.url" . }}{{ end -}}
{{- if .Values.workflowSecret }}{{ $_ := set $derived "downbeat.secrets.directory" "/etc/downbeat/workflow-secrets" }}{{ end -}}
{{- if .Values.prometheus.serviceMonitor }}{{ $_ := set $derived "downbeat.auth.open-metrics" true }}{{ end -}}
{{- if .Values.ingress.enabled -}}
{{- $_ := set $derived "downbeat.auth.allowed-hosts" .Values.ingress.host -}}
{{- $_ := set $derived "downbeat.public-url" (printf "%s://%s" (ternary "http" "https" (empty .Values.ingress.tlsSecret)) .Values.ingress.host) -}}
{{- end -}}
{{- mergeOverwrite $derived .Values.settings $fixed | toPrettyJson -}}
{{- end -}}
