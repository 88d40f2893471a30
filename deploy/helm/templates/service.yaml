apiVersion: v1
kind: Service
metadata:
  {{- include "downbeat.metadata" . | nindent 2 }}
spec:
  selector:
    {{- include "downbeat.selector" . | nindent 4 }}
  ports:
    - name: http
      port: {{ .Values.port }}
      targetPort: http
