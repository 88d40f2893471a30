# docs/how-to/run-on-kubernetes.md has complete examples.

# Build the image from deploy/Dockerfile, and push it to your registry.
image:
  repository: downbeat
  tag: "" # Defaults to the chart's appVersion.
  pullPolicy: IfNotPresent
  pullSecrets: []

# More than one needs PostgreSQL.
replicas: 1

database:
  # A postgres:// URL without a password. Leave it empty for SQLite on a volume.
  url: ""
  # Only for SQLite. The volume stays when you uninstall the chart.
  volume:
    size: 10Gi
    storageClass: ""
    existingClaim: ""

conductor:
  # The API of an existing Conductor. Leave it empty for the built-in engine.
  url: ""

# A Secret that you create, mounted as files. It needs:
#   key-ID               the secret of each key below
#   secrets.properties   if secretSettings is true
existingSecret: downbeat
# Read secret settings from secrets.properties, such as the database URL with its password. They override all others.
secretSettings: false

# The API keys, as ID: role. The roles are viewer, worker, operator and admin.
keys:
  admin: admin

# Optional: a Secret whose entries workflows can use as ${workflow.secrets.NAME}.
workflowSecret: ""

# Any other settings, by their full keys. For example:
#   conductor.workflow-history-cleanup.enabled: true
settings: {}

port: 8080

# Set it to Recreate for an upgrade that changes the database format. SQLite always uses Recreate.
strategy: RollingUpdate

# How long a node may take to start, including a migration of the database.
startupSeconds: 1800

ingress:
  enabled: false
  className: ""
  host: ""
  tlsSecret: ""
  annotations: {}

# These need the Prometheus Operator.
prometheus:
  # Also serves /metrics without a token.
  serviceMonitor: false
  # Alert rules: --set-file prometheus.rules=deploy/alerts.yml
  rules: ""
  # The labels by which your Prometheus selects these objects.
  labels: {}

resources:
  requests:
    cpu: 250m
    memory: 512Mi
  limits:
    memory: 1Gi

serviceAccountName: ""
podAnnotations: {}
nodeSelector: {}
tolerations: []
affinity: {}
