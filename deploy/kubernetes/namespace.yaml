apiVersion: v1
kind: Namespace
metadata:
  name: grantline
  labels:
    pod-security.kubernetes.io/enforce: restricted
