global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - recording.yml
  - alerts.yml

scrape_configs:
  - job_name: grantline
    # The name has an address for each replica. On Kubernetes it is grantline-worker.grantline.svc.cluster.local.
    dns_sd_configs:
      - names: [worker]
        type: A
        port: 9464
        refresh_interval: 15s

  - job_name: grantline-server
    # On Kubernetes it is grantline-server-metrics.grantline.svc.cluster.local.
    dns_sd_configs:
      - names: [server]
        type: A
        port: 8080
        refresh_interval: 15s

  - job_name: grantline-lag
    # On Kubernetes it is grantline-lag.grantline.svc.cluster.local.
    static_configs:
      - targets: ["lag:9464"]
