apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "downbeat.metadata" . | nindent 2 }}
data:
  downbeat.yml: |
    {{- include "downbeat.settings" . | nindent 4 }}
