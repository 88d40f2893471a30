{{- if .Values.ingress.enabled -}}
{{- $host := required "Set ingress.host to the name under which users reach Downbeat" .Values.ingress.host -}}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "downbeat.metadata" . | nindent 2 }}
  {{- with .Values.ingress.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ . | quote }}
  {{- end }}
  {{- with .Values.ingress.tlsSecret }}
  tls:
    - hosts: [{{ $host | quote }}]
      secretName: {{ . | quote }}
  {{- end }}
  rules:
    - host: {{ $host | quote }}
      http:
        paths:
          - path: {{ get .Values.settings "downbeat.http.base-path" | default "/" | quote }}
            pathType: Prefix
            backend:
              service:
                name: {{ include "downbeat.name" . }}
                port:
                  name: http
{{- end }}
