# docker compose up --scale worker=3
# On 127.0.0.1: the API and the desk at port 8080, Kafka at 9092, Prometheus at 9090 and Grafana at 3000.
name: grantline

x-grantline: &grantline
  build:
    context: .
    dockerfile: deploy/Dockerfile
  environment:
    GRANTLINE_BOOTSTRAP: kafka:19092
    GRANTLINE_MODEL: /models/grants.model
    # Passed on when they are set in your shell or in .env. Paths are the container's: /models/...
    GRANTLINE_TRIAGE_MODEL:
    GRANTLINE_SHADOW_MODEL:
    GRANTLINE_SHADOW_SHARE:
    GRANTLINE_LABELLED_SET:
    GRANTLINE_SCORE_FLOOR:
    GRANTLINE_AUDIT_SHARE:
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  # Says which version to set if the volume was made by another Kafka.
  kafka-version:
    # Not the newest: 4.3 and 4.4 lose transaction markers (docs/delivery.md).
    image: &kafka-image apache/kafka:${GRANTLINE_KAFKA_VERSION:-4.2.2}
    entrypoint: [sh, /grantline/check-version, /var/lib/kafka/data, "${GRANTLINE_KAFKA_VERSION:-4.2.2}"]
    network_mode: none
    volumes: ["kafka:/var/lib/kafka/data", "./deploy/kafka:/grantline:ro"]

  kafka:
    image: *kafka-image
    depends_on:
      kafka-version: {condition: service_completed_successfully}
    ports: ["127.0.0.1:9092:9092"]
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_INTER_BROKER_LISTENER_NAME: PLAINTEXT
      KAFKA_LISTENERS: PLAINTEXT://:19092,HOST://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:19092,HOST://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: PLAINTEXT:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      # With their defaults, one node can run neither groups nor transactions.
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
    volumes: ["kafka:/var/lib/kafka/data"]
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-topics.sh, --bootstrap-server, "kafka:19092", --list]
      interval: 15s
      timeout: 15s
      retries: 12
    restart: unless-stopped

  topics:
    <<: *grantline
    command: [topics]
    depends_on:
      kafka: {condition: service_healthy}

  # Gives an empty model folder its first model. As root, because the folder belongs to a user of the host.
  model:
    <<: *grantline
    entrypoint: [seed-model]
    user: "0:0"
    cap_add: [DAC_OVERRIDE]
    network_mode: none
    volumes: ["./deploy/models:/models"]

  worker:
    <<: *grantline
    command: [run]
    # The folder and not the file: a mounted file would not follow the rename that publishes a model.
    volumes: ["./deploy/models:/models:ro"]
    depends_on:
      topics: {condition: service_completed_successfully}
      model: {condition: service_completed_successfully}
    stop_grace_period: 40s
    mem_limit: 1536m
    restart: unless-stopped

  # It has no network and so needs no password. Only the server has its socket.
  database:
    image: postgres:15-bookworm
    network_mode: none
    environment:
      POSTGRES_USER: grantline
      POSTGRES_HOST_AUTH_METHOD: trust
    volumes: ["database:/var/lib/postgresql/data", "database-socket:/var/run/postgresql"]
    healthcheck:
      # Over its own loopback, on which the server that sets up a new volume does not listen.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, grantline]
      interval: 5s
      retries: 24
    shm_size: 256m
    restart: unless-stopped

  server:
    <<: *grantline
    command: [serve, --host, 0.0.0.0]
    environment:
      GRANTLINE_BOOTSTRAP: kafka:19092
      GRANTLINE_DATABASE: postgresql://grantline@/grantline?host=/var/run/postgresql
    ports: ["127.0.0.1:8080:8080"]
    tmpfs: []  # uploads pass through /tmp, and are too large for memory
    volumes: ["database-socket:/var/run/postgresql", /tmp]
    depends_on:
      topics: {condition: service_completed_successfully}
      database: {condition: service_healthy}
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:8080/healthz')"]
      start_period: 30s
    stop_grace_period: 40s
    mem_limit: 2g
    restart: unless-stopped

  lag:
    <<: *grantline
    command: [lag, --serve]
    depends_on:
      topics: {condition: service_completed_successfully}
    restart: unless-stopped

  prometheus:
    image: prom/prometheus:v3.5.0
    ports: ["127.0.0.1:9090:9090"]
    volumes: ["./deploy/prometheus:/etc/prometheus:ro", "prometheus:/prometheus"]
    restart: unless-stopped

  grafana:
    image: grafana/grafana:12.1.0
    ports: ["127.0.0.1:3000:3000"]
    environment:
      # Whoever can reach the port may look. There is no account, and so no default password.
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_ANONYMOUS_ORG_ROLE: Viewer
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/grantline.json
    volumes:
      - ./deploy/grafana/provisioning:/etc/grafana/provisioning:ro
      - ./deploy/grafana/dashboards:/etc/grafana/dashboards:ro
    depends_on: [prometheus]
    restart: unless-stopped

volumes:
  database:
  database-socket:
  kafka:
  prometheus:
