# docs/operators/deployment.md explains this file, and what to put in .env beside it.
name: midrib

x-settings: &settings
  MIDRIB_DATABASE_URL: postgresql://midrib:${POSTGRES_PASSWORD:?letters and digits}@postgres/midrib
  MIDRIB_BROKER_URL: redis://redis:6379/0
  MIDRIB_BASE_URL:
  MIDRIB_LOG_LEVEL: ${MIDRIB_LOG_LEVEL:-info}
  MIDRIB_WORKERS:
  MIDRIB_LEASE_SECONDS:
  MIDRIB_JOB_HOLD_SECONDS:
  MIDRIB_STORAGE_URL:
  AWS_ENDPOINT_URL:
  AWS_ACCESS_KEY_ID:
  AWS_SECRET_ACCESS_KEY:
  AWS_SESSION_TOKEN:
  AWS_DEFAULT_REGION:
  AWS_CA_BUNDLE:

x-service: &service
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]
  logging: { driver: local }

x-midrib: &midrib
  <<: *service
  build: .
  init: true
  cap_drop: [ALL]
  environment: *settings
  volumes: ["files:/data", "cache:/home/midrib/.cache", "./mounted:/mounted:ro"]
  depends_on:
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_healthy }

x-worker-health: &worker-health
  test: [CMD, midrib, worker, --check]
  interval: 30s
  start_period: 30s

services:
  migrate:
    <<: *midrib
    command: midrib migrate
    restart: "no"
    depends_on:
      postgres: { condition: service_healthy }

  api:
    <<: *midrib
    command: midrib serve --host 0.0.0.0
    environment:
      <<: *settings
      MIDRIB_ADMIN_PASSWORD: ${MIDRIB_ADMIN_PASSWORD:?for the account admin}
      MIDRIB_API_PROCESSES: ${MIDRIB_API_PROCESSES:-2}
      # A proxy on the host arrives from one of Docker's own networks.
      MIDRIB_TRUSTED_PROXIES: ${MIDRIB_TRUSTED_PROXIES:-172.16.0.0/12,192.168.0.0/16}
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request as r; r.urlopen('http://127.0.0.1:8000/api/v1/health')
      interval: 10s
      start_period: 30s

  worker:
    <<: *midrib
    command: midrib worker --queues cpu,interactive
    healthcheck: *worker-health

  models:
    <<: *midrib
    profiles: [gpu]
    build: { context: ., args: { EXTRAS: "s3,models" } }
    command: midrib worker --queues gpu,interactive
    environment:
      <<: *settings
      MIDRIB_MODELS:
      MIDRIB_DEVICE:
      MIDRIB_PROPOSAL_MODEL:
      MIDRIB_SAM_MODEL:
      MIDRIB_CACHED_EMBEDDINGS:
      MIDRIB_TRAINING_EFFORT:
      HF_TOKEN:
      HF_ENDPOINT:
      HF_HUB_OFFLINE:
    healthcheck: *worker-health
    deploy:
      resources:
        reservations:
          devices: [{ driver: nvidia, count: 1, capabilities: [gpu] }]

  postgres:
    <<: *service
    image: postgres:17
    user: postgres
    environment:
      POSTGRES_USER: midrib
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?letters and digits}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username midrib
      interval: 3s
      start_period: 60s

  # It keeps nothing: the database is the record of jobs.
  redis:
    <<: *service
    image: redis:7
    user: redis
    command: [redis-server, --save, ""]
    healthcheck:
      test: redis-cli ping
      interval: 3s

volumes:
  database:
  files:
  cache:
