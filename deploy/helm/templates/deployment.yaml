{{- $isSqlite := empty .Values.database.url -}}
{{- if and $isSqlite (gt (int .Values.replicas) 1) -}}
{{- fail "Only one node can use a SQLite file. Set database.url to PostgreSQL, or replicas to 1" -}}
{{- end -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "downbeat.metadata" . | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  progressDeadlineSeconds: {{ add .Values.startupSeconds 600 }}
  strategy:
    {{- if or $isSqlite (eq .Values.strategy "Recreate") }}
    type: Recreate
    {{- else }}
    type: RollingUpdate
    rollingUpdate:
      maxUnavailable: 0
      maxSurge: 1
    {{- end }}
  selector:
    matchLabels:
      {{- include "downbeat.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "downbeat.selector" . | nindent 8 }}
      annotations:
        # Settings are read at start-up, so a change must replace the pods.
        checksum/settings: {{ include "downbeat.settings" . | sha256sum }}
        {{- with .Values.podAnnotations }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
    spec:
      {{- with .Values.serviceAccountName }}
      serviceAccountName: {{ . | quote }}
      {{- end }}
      automountServiceAccountToken: false
      # A Service named downbeat would otherwise inject DOWNBEAT_PORT=tcp://...
      enableServiceLinks: false
      # Longer than the drain and query timeouts together.
      terminationGracePeriodSeconds: 45
      {{- with .Values.image.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ . | quote }}
        {{- end }}
      {{- end }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        fsGroup: 1000
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: downbeat
          image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion | toString) | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          command: [downbeat]
          args:
            - serve
            - --config=/etc/downbeat/settings/downbeat.yml
            {{- if .Values.secretSettings }}
            - --config=/etc/downbeat/secrets/secrets.properties
            {{- end }}
          env:
            # The image sets this variable, and variables override files.
            - name: DOWNBEAT_PORT
              value: {{ .Values.port | quote }}
          ports:
            - name: http
              containerPort: {{ .Values.port }}
          startupProbe:
            httpGet: {path: /health/live, port: http}
            periodSeconds: 2
            failureThreshold: {{ div .Values.startupSeconds 2 }}
          livenessProbe:
            httpGet: {path: /health/live, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /health/ready, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
          volumeMounts:
            - {name: settings, mountPath: /etc/downbeat/settings, readOnly: true}
            - {name: secrets, mountPath: /etc/downbeat/secrets, readOnly: true}
            {{- if .Values.workflowSecret }}
            - {name: workflow-secrets, mountPath: /etc/downbeat/workflow-secrets, readOnly: true}
            {{- end }}
            - {name: tmp, mountPath: /tmp}
            {{- if $isSqlite }}
            - {name: data, mountPath: /data}
            {{- end }}
      volumes:
        - name: settings
          configMap:
            name: {{ include "downbeat.name" . }}
        - name: secrets
          secret:
            secretName: {{ .Values.existingSecret | quote }}
        {{- with .Values.workflowSecret }}
        - name: workflow-secrets
          secret:
            secretName: {{ . | quote }}
        {{- end }}
        - name: tmp
          emptyDir: {}
        {{- if $isSqlite }}
        - name: data
          persistentVolumeClaim:
            claimName: {{ .Values.database.volume.existingClaim | default (include "downbeat.name" .) | quote }}
        {{- end }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "downbeat.selector" . | nindent 14 }}
      {{- range $field := list "nodeSelector" "tolerations" "affinity" }}
      {{- with get $.Values $field }}
      {{ $field }}:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- end }}
