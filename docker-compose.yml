# Slipway's five services and a Kafka broker on one machine. See docs/install.md.
#
#   scripts/compose --profile demo    # builds the image, and runs `docker compose --profile demo up --wait`
#
# The profile adds simulated clusters, Prometheus and Grafana. Each image's variable can name a copy in your own registry.
name: slipway

x-confined: &confined
  read_only: true
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]

x-slipway: &slipway
  <<: *confined
  image: ${SLIPWAY_IMAGE:-slipway:0.1.0-SNAPSHOT}
  restart: unless-stopped
  mem_limit: 768m
  stop_grace_period: 45s
  # Kafka's compression libraries load their native code from here.
  tmpfs: ["/tmp:exec,mode=1777,size=64m"]

x-service: &service
  <<: *slipway
  env_file:
    - {path: slipway.env, required: false}
  environment:
    SERVER_ADDRESS: 0.0.0.0
    SERVER_PORT: 8080
    SLIPWAY_KAFKA_BOOTSTRAP_SERVERS: kafka:9092
    SLIPWAY_KAFKA_PARTITIONS: 3
    SLIPWAY_KAFKA_PROPERTIES_SECURITY_PROTOCOL: SASL_PLAINTEXT
    SLIPWAY_KAFKA_PROPERTIES_SASL_MECHANISM: PLAIN
    SPRING_CONFIG_IMPORT: configtree:/run/secrets/*/
  volumes:
    - &encryption-key encryption-key:/run/secrets/encryption:ro
    - &metrics-token metrics-token:/run/secrets/metrics:ro
    - &kafka-login kafka-login:/run/secrets/kafka:ro
  networks: [default, kafka]
  depends_on:
    secrets: {condition: service_completed_successfully}
    kafka: {condition: service_healthy}
  healthcheck:
    test: [CMD, java, -Xmx32m, -XX:TieredStopAtLevel=1, -XX:+UseSerialGC, -cp, "@/app/jib-classpath-file",
           dev.slipway.cli.Slipway, health, --url, "http://127.0.0.1:8080"]
    <<: &pace
      start_period: 3m
      start_interval: 5s
      interval: 30s
      timeout: 20s

services:
  # Generates each secret once. Each has its own volume, so that a container mounts only the secrets that it needs.
  secrets:
    <<: *confined
    image: ${BUSYBOX_IMAGE:-busybox:1.37}
    network_mode: none
    command:
      - sh
      - -euc
      - |
        keep() {
          cat >"$$1.new"
          chmod 644 "$$1.new"
          mv "$$1.new" "$$1"
        }
        for file in /secrets/encryption/slipway.encryption-key /secrets/api/slipway.api-token \
            /secrets/metrics/slipway.metrics-token /secrets/grafana/admin-password /secrets/kafka-admin/password; do
          [ -s "$$file" ] || head -c 32 /dev/urandom | base64 | keep "$$file"
        done
        password=$$(cat /secrets/kafka-admin/password)
        login="org.apache.kafka.common.security.plain.PlainLoginModule required username=\"slipway\" password=\"$$password\""
        echo "$$login user_slipway=\"$$password\";" | keep /secrets/kafka-admin/listener.jaas
        echo "$$login;" | keep /secrets/kafka/slipway.kafka.properties.sasl.jaas.config
        printf '%s\n' security.protocol=SASL_PLAINTEXT sasl.mechanism=PLAIN "sasl.jaas.config=$$login;" |
          keep /secrets/kafka-admin/client.properties
    volumes:
      - encryption-key:/secrets/encryption
      - api-token:/secrets/api
      - metrics-token:/secrets/metrics
      - grafana-password:/secrets/grafana
      - kafka-login:/secrets/kafka
      - kafka-admin:/secrets/kafka-admin

  # Every user of the host can reach a container's address, even on an internal network, so both listeners require a login.
  kafka:
    image: ${KAFKA_IMAGE:-apache/kafka:4.4.0}
    restart: unless-stopped
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]
    mem_limit: 1536m
    stop_grace_period: 45s
    # Slipway identifies an installation by Kafka's cluster id, and the image's default id is the same everywhere.
    command:
      - sh
      - -euc
      - |
        id=/var/lib/kafka/data/cluster-id
        [ -s "$$id" ] || head -c 16 /dev/urandom | base64 | tr '+/' xy | tr -d = >"$$id"
        login=$$(cat /run/kafka/listener.jaas)
        export KAFKA_LISTENER_NAME_CLIENT_PLAIN_SASL_JAAS_CONFIG="$$login" KAFKA_LISTENER_NAME_CONTROLLER_PLAIN_SASL_JAAS_CONFIG="$$login"
        CLUSTER_ID=$$(cat "$$id") exec /etc/kafka/docker/run
    environment:
      KAFKA_HEAP_OPTS: -Xmx512m
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: CLIENT://kafka:9092,CONTROLLER://127.0.0.1:9093
      KAFKA_ADVERTISED_LISTENERS: CLIENT://kafka:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: CLIENT:SASL_PLAINTEXT,CONTROLLER:SASL_PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: CLIENT
      KAFKA_SASL_ENABLED_MECHANISMS: PLAIN
      KAFKA_SASL_MECHANISM_INTER_BROKER_PROTOCOL: PLAIN
      KAFKA_SASL_MECHANISM_CONTROLLER_PROTOCOL: PLAIN
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@127.0.0.1:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data/log
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      KAFKA_OFFSETS_RETENTION_MINUTES: 525600
      # With one broker there is one copy of everything, so a record is acknowledged only once it is on disk.
      KAFKA_LOG_FLUSH_INTERVAL_MESSAGES: 1
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_OFFSETS_TOPIC_NUM_PARTITIONS: 3
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_TRANSACTION_STATE_LOG_NUM_PARTITIONS: 3
    volumes:
      - kafka:/var/lib/kafka/data
      - &kafka-admin kafka-admin:/run/kafka:ro
    networks: [kafka]
    depends_on:
      secrets: {condition: service_completed_successfully}
    healthcheck:
      <<: *pace
      test: [CMD, /opt/kafka/bin/kafka-broker-api-versions.sh, --bootstrap-server, "kafka:9092",
             --command-config, /run/kafka/client.properties]

  inventory: {<<: *service, command: [service, inventory]}
  planner: {<<: *service, command: [service, planner]}
  executor: {<<: *service, command: [service, executor]}
  registry: {<<: *service, command: [service, registry]}

  gateway:
    <<: *service
    command: [service, gateway]
    ports: ["127.0.0.1:${GATEWAY_PORT:-8080}:8080"]
    volumes:
      - *encryption-key
      - *metrics-token
      - *kafka-login
      # For `slipway key status`.
      - *kafka-admin
      - &api-token api-token:/run/secrets/api:ro

  fleet:
    <<: *slipway
    profiles: [demo]
    command: [simulate, --url, "http://gateway:8080", --token-file, /run/secrets/api/slipway.api-token,
              --address, 0.0.0.0, --port, "6443", --host, fleet]
    environment: {SLIPWAY_ALLOW_HTTP: gateway}
    volumes: [*api-token]
    depends_on:
      gateway: {condition: service_healthy}
      inventory: {condition: service_healthy}

  prometheus:
    <<: *confined
    profiles: [demo, monitoring]
    image: ${PROMETHEUS_IMAGE:-prom/prometheus:v3.5.0}
    restart: unless-stopped
    ports: ["127.0.0.1:${PROMETHEUS_PORT:-9090}:9090"]
    volumes:
      - *metrics-token
      - prometheus:/prometheus
      - ./apps/packaging/compose/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./monitoring/alerts.yaml:/etc/prometheus/alerts.yaml:ro
    depends_on:
      secrets: {condition: service_completed_successfully}
    healthcheck:
      <<: *pace
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:9090/-/ready"]

  grafana:
    <<: *confined
    profiles: [demo, monitoring]
    image: ${GRAFANA_IMAGE:-grafana/grafana:12.1.0}
    restart: unless-stopped
    ports: ["127.0.0.1:${GRAFANA_PORT:-3000}:3000"]
    tmpfs: ["/tmp:mode=1777"]
    environment:
      GF_SECURITY_ADMIN_PASSWORD__FILE: /run/secrets/grafana/admin-password
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/slipway/dashboard.json
      GF_ANALYTICS_REPORTING_ENABLED: "false"
    volumes:
      - grafana-password:/run/secrets/grafana:ro
      - grafana:/var/lib/grafana
      - ./apps/packaging/compose/grafana-datasource.yml:/etc/grafana/provisioning/datasources/slipway.yml:ro
      - ./apps/packaging/compose/grafana-dashboards.yml:/etc/grafana/provisioning/dashboards/slipway.yml:ro
      - ./monitoring/dashboard.json:/etc/slipway/dashboard.json:ro
    depends_on:
      secrets: {condition: service_completed_successfully}
    healthcheck:
      <<: *pace
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:3000/api/health"]

networks:
  kafka: {internal: true}

volumes:
  kafka:
  kafka-login:
  kafka-admin:
  encryption-key:
  api-token:
  metrics-token:
  grafana-password:
  prometheus:
  grafana:
