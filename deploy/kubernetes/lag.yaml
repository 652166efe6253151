# Reads the backlog from the brokers, for Prometheus and KEDA, also while no worker runs.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: grantline-lag
spec:
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/component: lag}
  template:
    metadata:
      labels: {app.kubernetes.io/component: lag}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: lag
          image: grantline
          args: [lag, --serve]
          envFrom:
            - configMapRef: {name: grantline}
            - secretRef: {name: grantline, optional: true}
          ports:
            - {name: metrics, containerPort: 9464}
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            requests: {cpu: 50m, memory: 128Mi}
            limits: {memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
---
apiVersion: v1
kind: Service
metadata:
  name: grantline-lag
spec:
  selector: {app.kubernetes.io/component: lag}
  ports:
    - {name: metrics, port: 9464, targetPort: metrics}
