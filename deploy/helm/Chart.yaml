apiVersion: v2
name: downbeat
description: A scheduler and history cleaner for Conductor workflows
type: application
version: 0.2.0
appVersion: 0.2.0
kubeVersion: ">=1.23.0-0"
