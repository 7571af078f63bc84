"""The private PostgreSQL server, used when no `VERSEBASE_DATABASE_URL` is set."""
