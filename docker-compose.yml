# Needs POSTGRES_PASSWORD (letters and digits) and MIDRIB_ADMIN_PASSWORD, in the environment or in .env.
x-midrib: &midrib
  build: .
  init: true
  restart: unless-stopped
  environment:
    MIDRIB_DATABASE_URL: postgresql://midrib:${POSTGRES_PASSWORD:?}@postgres/midrib
    MIDRIB_BROKER_URL: redis://redis:6379/0
    MIDRIB_ADMIN_PASSWORD: ${MIDRIB_ADMIN_PASSWORD:?}
    MIDRIB_BASE_URL: ${MIDRIB_BASE_URL:-}
  volumes: ["files:/data"]
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }

services:
  api:
    <<: *midrib
    command: midrib serve --host 0.0.0.0
    ports: ["8000:8000"]

  worker:
    <<: *midrib
    command: midrib worker

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: midrib
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username midrib
      interval: 3s

  redis:
    image: redis:7
    restart: unless-stopped
    healthcheck:
      test: redis-cli ping
      interval: 3s

volumes:
  database:
  files:
