# A realm of two nodes and PostgreSQL, on one Linux machine. docs/nodes.md has the steps.
name: kh2coop-realm

x-node: &node
  build:
    context: ../..
    dockerfile: apps/server/Dockerfile
  # The realm's code holds the nodes' addresses, so they have to be the machine's own.
  network_mode: host
  environment:
    PGPASSWORD: ${REALM_PASSWORD:?Put REALM_PASSWORD=... in a file called .env}
  depends_on:
    database:
      condition: service_healthy
  restart: unless-stopped

services:
  database:
    image: postgres:17
    environment:
      POSTGRES_USER: realm
      POSTGRES_PASSWORD: ${REALM_PASSWORD}
    ports: ["127.0.0.1:5433:5432"]
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "realm"]
      interval: 2s
      retries: 30
    restart: unless-stopped

  one:
    <<: *node
    command: ["realm", "--database", "postgres://realm@127.0.0.1:5433/realm", "--port", "7771"]
    volumes: ["one:/data"]

  two:
    <<: *node
    command: ["realm", "--database", "postgres://realm@127.0.0.1:5433/realm", "--port", "7772"]
    volumes: ["two:/data"]

volumes:
  database:
  one:
  two:
