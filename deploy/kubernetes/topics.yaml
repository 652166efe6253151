# Creates the topics that are missing. Leave it out where topics are managed by other means.
apiVersion: batch/v1
kind: Job
metadata:
  name: grantline-topics
spec:
  # A Job cannot be changed, so it has to be gone before the next `kubectl apply`.
  ttlSecondsAfterFinished: 60
  template:
    spec:
      restartPolicy: OnFailure
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: topics
          image: grantline
          args: [topics, --partitions, "12"]
          envFrom:
            - configMapRef: {name: grantline}
            - secretRef: {name: grantline, optional: true}
          resources:
            requests: {cpu: 100m, memory: 128Mi}
            limits: {memory: 256Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
