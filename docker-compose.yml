# `docker compose up --detach --wait`, then open the link in `docker compose logs api`.
# See docs/deployment.md.
name: cortex

x-base: &base
  build: .
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  extra_hosts: ["host.docker.internal:host-gateway"] # Only Docker Desktop has it unasked.
  env_file:
    - path: .env
      required: false
  environment:
    DATABASE_URL: postgresql://cortex:${POSTGRES_PASSWORD:-cortex}@postgres:5432/cortex
    CORTEX_HOME: /var/lib/cortex
    CORTEX_CACHE: /var/cache/cortex
    CORTEX_MEMORY_URL: http://memory:8001
    CORTEX_LOCAL_MODEL_URL: http://model:8001
    CORTEX_MODEL_HOST: host.docker.internal
  volumes:
    - home:/var/lib/cortex
    - cache:/var/cache/cortex
  depends_on: &after-postgres
    postgres:
      condition: service_healthy

x-service: &service
  <<: *base
  restart: unless-stopped
  entrypoint:
    - sh
    - -c
    - export CORTEX_SECRET="$${CORTEX_SECRET:-$$(cat "$$CORTEX_HOME/secret")}"; exec "$$@"
    - sh
  depends_on:
    <<: *after-postgres
    setup:
      condition: service_completed_successfully
  healthcheck:
    test:
      - CMD
      - python
      - -c
      - import urllib.request as u; u.urlopen("http://127.0.0.1:8001/api/health", timeout=8)
    interval: 10s
    timeout: 10s
    start_period: 10m # The first start of `memory` downloads the embedding model.

services:
  postgres:
    image: pgvector/pgvector:pg18
    restart: unless-stopped
    command: [postgres, -c, max_connections=200]
    shm_size: 256m
    environment:
      POSTGRES_USER: cortex
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-cortex} # No port is published.
    volumes:
      - database:/var/lib/postgresql
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, cortex]
      interval: 2s
      retries: 60

  # Makes the secret that the services share, the first time.
  setup:
    <<: *base
    command:
      - sh
      - -c
      - cd "$$CORTEX_HOME" && umask 077 && { test -s secret || openssl rand -hex 32 > secret; }

  api:
    <<: *service
    command: [cortex, api, --host, 0.0.0.0, --port, "8001"]
    ports:
      - ${API_ADDRESS:-127.0.0.1:8001}:8001

  worker:
    <<: *service
    command: [cortex, worker, --host, 0.0.0.0, --port, "8001"]

  memory:
    <<: *service
    command: [cortex, memory, --host, 0.0.0.0, --port, "8001"]

  # Downloads nothing until a run needs it, so it stays idle beside a hosted provider.
  model:
    <<: *service
    command: [cortex, model, --host, 0.0.0.0, --port, "8001"]

volumes:
  cache:
  database:
  home:
