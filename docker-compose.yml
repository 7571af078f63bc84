# See docs/scaling.md. POSTGRES_PASSWORD has no default: put it in a file named .env.
name: versebase

x-versebase: &versebase
  build: .
  image: versebase
  pull_policy: never
  init: true
  environment:
    VERSEBASE_DATABASE_URL: postgresql://versebase@postgres/versebase
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    OMP_NUM_THREADS: "1"
  volumes:
    - home:/var/lib/versebase
    - cache:/var/cache/versebase
    - ./data:/data
  depends_on:
    migrate:
      condition: service_completed_successfully

services:
  postgres:
    image: postgres:18
    command: >-
      postgres -c jit=off -c max_wal_size=2GB -c default_toast_compression=lz4
      -c max_locks_per_transaction=256
    environment:
      POSTGRES_USER: versebase
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    ports:
      - 127.0.0.1:${POSTGRES_PORT:-5432}:5432
    volumes:
      - postgres:/var/lib/postgresql
    shm_size: 1gb
    restart: unless-stopped
    healthcheck:
      # Over TCP, because the image's first start answers on the socket before it is ready.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=versebase]
      interval: 2s
      retries: 30

  migrate:
    <<: *versebase
    command: [db, start]
    depends_on:
      postgres:
        condition: service_healthy

  # Whoever reaches a Dask scheduler can run code on its workers, so it is not published.
  scheduler:
    <<: *versebase
    entrypoint: [dask, scheduler, --no-dashboard]
    restart: unless-stopped

  worker:
    <<: *versebase
    entrypoint: [dask, worker, "tcp://scheduler:8786", --nthreads=1, --no-dashboard]
    restart: unless-stopped

  cli:
    <<: *versebase
    profiles: [cli]

volumes:
  postgres:
  home:
  cache:
