apiVersion: apps/v1
kind: Deployment
metadata:
  name: grantline-worker
spec:
  # No `replicas`: KEDA owns that number.
  selector:
    matchLabels: {app.kubernetes.io/component: worker}
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  template:
    metadata:
      labels: {app.kubernetes.io/component: worker}
    spec:
      terminationGracePeriodSeconds: 40
      automountServiceAccountToken: false
      # Or a Service called grantline-metrics would set GRANTLINE_METRICS_PORT to a URL.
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
            matchLabels: {app.kubernetes.io/component: worker}
      # Each pod has a folder of its own, which `model pull` fills from Kafka.
      initContainers:
        - &pull
          name: pull
          image: grantline
          args: [model, pull, /models]
          envFrom:
            - configMapRef: {name: grantline}
            - secretRef: {name: grantline, optional: true}
          volumeMounts:
            - {name: models, mountPath: /models}
          resources:
            requests: {cpu: 10m, memory: 128Mi}
            limits: {memory: 1536Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
        - <<: *pull
          name: seed
          command: [seed-model]
          args: []
      containers:
        - name: worker
          image: grantline
          args: [run]
          envFrom:
            - configMapRef: {name: grantline}
            - secretRef: {name: grantline, optional: true}
          ports:
            - {name: metrics, containerPort: 9464}
          startupProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 2
            failureThreshold: 60
          # /healthz stays green in a broker's outage, which a restart would not mend.
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            timeoutSeconds: 5
          # No CPU limit: throttling would delay heartbeats, and a worker keeps about one core busy at most.
          resources:
            requests: {cpu: "1", memory: 512Mi}
            limits: {memory: 1536Mi}
          volumeMounts:
            - {name: models, mountPath: /models, readOnly: true}
            - {name: tmp, mountPath: /tmp}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
        - <<: *pull
          name: follow
          args: [model, pull, --follow, /models]
      volumes:
        - name: models
          emptyDir: {}
        - name: tmp
          emptyDir: {}
---
# Headless, so that its name gives Prometheus every replica, ready or not.
apiVersion: v1
kind: Service
metadata:
  name: grantline-worker
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/component: worker}
  ports:
    - {name: metrics, port: 9464, targetPort: metrics}
