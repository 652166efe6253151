apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: grantline
labels:
  - pairs: {app.kubernetes.io/name: grantline}
    includeSelectors: true
resources:
  - namespace.yaml
  - topics.yaml
  - worker.yaml
  - lag.yaml
  - scaling.yaml
  - server.yaml
# Set these two in an overlay: your registry, and your brokers.
images:
  - name: grantline
    newName: registry.example.org/grantline
    newTag: 0.1.0
configMapGenerator:
  - name: grantline
    literals:
      - GRANTLINE_BOOTSTRAP=kafka.kafka.svc:9092
      - GRANTLINE_GROUP=grantline
      - GRANTLINE_INPUT_TOPIC=article-events
      - GRANTLINE_MODEL=/models/grants.model
