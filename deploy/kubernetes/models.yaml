# Every replica reads it, on whatever node. A model is too large for a ConfigMap.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: grantline-models
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 1Gi}
