# PostgreSQL, a server and one runner. Set POSTGRES_PASSWORD first: see docs/install.md.
name: loops

x-loops: &loops
  build: .

services:
  postgres:
    image: postgres:17
    environment:
      POSTGRES_DB: loops
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it to letters and digits, such as those of openssl rand -hex 16}
    healthcheck:
      # Over TCP, because the server that sets up a new volume listens only on a socket.
      test: [CMD, pg_isready, --host, 127.0.0.1]
      interval: 2s
      retries: 30
    volumes: ["database:/var/lib/postgresql/data"]
    networks: [database]
    restart: unless-stopped

  # Prepares the database and the runner's key, then exits. No other service has the owner's password.
  admin:
    <<: *loops
    entrypoint: [sh, -ec]
    command:
      - |
          loops admin init --env-file /etc/loops/server/env
          [ ! -s /etc/loops/runner/env ] || exit 0
          loops admin tenant create default || [ $$? = 4 ]
          key=$$(loops admin key create --env-file /etc/loops/server/env \
            --tenant default --principal runner-1 --role worker --expires-in never)
          umask 077
          echo "HASNA_LOOPS_API_KEY=$$key" >/etc/loops/runner/env
    environment:
      HASNA_LOOPS_MIGRATOR_DATABASE_URL: postgres://postgres:${POSTGRES_PASSWORD}@postgres:5432/loops
    volumes: ["server-settings:/etc/loops/server", "runner-settings:/etc/loops/runner"]
    networks: [database]
    depends_on:
      postgres: { condition: service_healthy }

  server:
    <<: *loops
    command: [server, --host, 0.0.0.0, --port, "8787", --env-file, /etc/loops/server/env]
    healthcheck:
      test: [CMD, curl, --fail, --silent, "http://127.0.0.1:8787/ready"]
      interval: 5s
      retries: 12
    ports: ["127.0.0.1:8787:8787"]
    volumes: ["server-settings:/etc/loops/server:ro"]
    networks: [database, api]
    depends_on:
      admin: { condition: service_completed_successfully }
    stop_grace_period: 15s
    restart: unless-stopped

  # Jobs run here, so it reaches neither the database nor the server's secrets.
  runner:
    <<: *loops
    command: [runner, --runner-id, runner-1, --api-url, "http://server:8787", --env-file, /etc/loops/runner/env]
    volumes: ["runner-settings:/etc/loops/runner:ro", "runner-home:/home/loops"]
    networks: [api]
    depends_on:
      server: { condition: service_healthy }
    # Longer than the drain.
    stop_grace_period: 45s
    restart: unless-stopped

networks:
  api: {}
  database: { internal: true }

volumes:
  database: {}
  server-settings: {}
  runner-settings: {}
  runner-home: {}
