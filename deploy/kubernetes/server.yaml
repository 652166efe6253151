# The ledger, the API and the desk. Put an Ingress with TLS before the Service, and keep /metrics off it.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: grantline-server
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/component: server}
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  template:
    metadata:
      labels: {app.kubernetes.io/component: server}
    spec:
      terminationGracePeriodSeconds: 40
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/component: server}
      containers:
        - name: server
          image: grantline
          args: [serve, --host, 0.0.0.0]
          envFrom:
            - configMapRef: {name: grantline}
            - secretRef: {name: grantline, optional: true}
          env:
            # A Secret of its own, which the workers do not get. Without it the pod does not start.
            - name: GRANTLINE_DATABASE
              valueFrom:
                secretKeyRef: {name: grantline-database, key: url}
          ports:
            - {name: http, containerPort: 8080}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            timeoutSeconds: 5
          resources:
            requests: {cpu: 500m, memory: 512Mi}
            limits: {memory: 2Gi}
          volumeMounts:
            - {name: uploads, mountPath: /tmp}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
      volumes:
        - name: uploads
          emptyDir: {}
---
apiVersion: v1
kind: Service
metadata:
  name: grantline-server
spec:
  selector: {app.kubernetes.io/component: server}
  ports:
    - {name: http, port: 80, targetPort: http}
---
# Headless, so that its name gives Prometheus every server, ready or not.
apiVersion: v1
kind: Service
metadata:
  name: grantline-server-metrics
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/component: server}
  ports:
    - {name: http, port: 8080, targetPort: http}
