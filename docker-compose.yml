# The service beside the official Neo4j image. Set NOTEGROVE_NEO4J_PASSWORD (eight characters or more,
# no slash) and NOTEGROVE_API_KEY, in the environment or in .env, and run `docker compose up`.
name: notegrove

services:
  notegrove:
    build: .
    # Any other NOTEGROVE_* setting goes there too. This needs Compose 2.24.
    env_file:
      - path: .env
        required: false
    environment:
      NOTEGROVE_NEO4J_URI: bolt://neo4j:7687
      NOTEGROVE_NEO4J_USER: neo4j
      NOTEGROVE_NEO4J_PASSWORD: ${NOTEGROVE_NEO4J_PASSWORD:?choose a password for Neo4j}
      NOTEGROVE_API_KEY: ${NOTEGROVE_API_KEY:?choose the key that clients must send}
    ports:
      - 127.0.0.1:8765:8765
    volumes:
      - cache:/cache
      - data:/data
    depends_on:
      neo4j:
        condition: service_healthy
    # The image brings its own health check, on /readyz.
    restart: unless-stopped
    stop_grace_period: 90s

  neo4j:
    image: neo4j:2026.08.1
    # In a setting's name, a dot is written as one underscore and an underscore as two.
    environment:
      NEO4J_AUTH: neo4j/${NOTEGROVE_NEO4J_PASSWORD:?choose a password for Neo4j}
      NEO4J_server_memory_heap_max__size: 1g
      NEO4J_db_memory_transaction_max: 512m
      NEO4J_server_memory_pagecache_size: 512m
      NEO4J_server_fleet__discovery_enabled: "false"
      NEO4J_dbms_fleet__manager_enabled: "false"
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_server_http_x__forward_enabled: "false"
      NEO4J_dbms_security_allow__csv__import__from__file__urls: "false"
      NEO4J_db_query_default__language: CYPHER_25
      NEO4J_db_checkpoint_interval_time: 20s
      NEO4J_internal_dbms_index_vector_standard__merge__factor: "3"
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - neo4j:/data
    healthcheck:
      test: [CMD, wget, --quiet, --no-proxy, --output-document=/dev/null, "http://127.0.0.1:7474"]
      interval: 5s
      timeout: 5s
      # Recovery after a crash can take minutes.
      start_period: 10m
    restart: unless-stopped
    stop_grace_period: 1m

volumes:
  cache:
  data:
  neo4j:
