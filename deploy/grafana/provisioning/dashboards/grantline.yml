apiVersion: 1
providers:
  - name: grantline
    type: file
    options:
      path: /etc/grafana/dashboards
