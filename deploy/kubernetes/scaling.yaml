apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: grantline-worker
spec:
  scaleTargetRef:
    name: grantline-worker
  # Never zero: the workers also count feedback and repair hanging transactions.
  minReplicaCount: 2
  # The number of partitions. Further replicas would get none.
  maxReplicaCount: 12
  advanced:
    horizontalPodAutoscalerConfig:
      behavior:
        # Each change of size costs a rebalance.
        scaleDown: {stabilizationWindowSeconds: 600}
  triggers:
    # One replica for each 10 seconds of waiting work, so that a PDF counts for what it costs.
    - type: metrics-api
      metadata:
        url: http://grantline-lag.grantline.svc:9464/backlog
        valueLocation: work_seconds
        targetValue: "10"
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: grantline-worker
spec:
  maxUnavailable: 1
  # Or a broker's outage, in which no worker is ready, would block every drain of a node.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/component: worker}
