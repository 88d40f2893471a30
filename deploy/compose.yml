# Two equal nodes on one PostgreSQL, at http://localhost:8080 and http://localhost:8081. The key id is "admin".
# Set POSTGRES_PASSWORD and DOWNBEAT_AUTH_KEY_SECRET, then: docker compose -f deploy/compose.yml up --build

name: downbeat

x-node: &node
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  environment:
    DOWNBEAT_DATABASE_URL: postgres://downbeat@postgres/downbeat
    PGPASSWORD: ${POSTGRES_PASSWORD:?choose a password for PostgreSQL}
    DOWNBEAT_AUTH_KEY_ID: admin
    DOWNBEAT_AUTH_KEY_SECRET: ${DOWNBEAT_AUTH_KEY_SECRET:?choose a secret for the API}
    DOWNBEAT_AUTH_ALLOWED_HOSTS: node-1,node-2
  depends_on:
    postgres:
      condition: service_healthy
  restart: unless-stopped
  stop_grace_period: 45s

services:
  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: downbeat
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password for PostgreSQL}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the server that sets up a new volume listens on its socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=downbeat]
      interval: 2s
      retries: 30
    restart: unless-stopped

  node-1:
    <<: *node
    ports:
      - 127.0.0.1:8080:8080

  node-2:
    <<: *node
    ports:
      - 127.0.0.1:8081:8080

volumes:
  postgres:
