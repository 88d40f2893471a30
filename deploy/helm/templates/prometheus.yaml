{{- if .Values.prometheus.serviceMonitor }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- include "downbeat.metadata" . | nindent 2 }}
    {{- with .Values.prometheus.labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  # The alert rules expect job="downbeat".
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels:
      {{- include "downbeat.selector" . | nindent 6 }}
  endpoints:
    - port: http
      path: /metrics
{{- end }}
{{- if .Values.prometheus.rules }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "downbeat.metadata" . | nindent 2 }}
    {{- with .Values.prometheus.labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  {{- .Values.prometheus.rules | nindent 2 }}
{{- end }}
