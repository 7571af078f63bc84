# `versebase dbt` sets these variables, and `versebase env` prints them for plain dbt.
versebase:
  target: default
  outputs:
    default:
      type: postgres
      host: "{{ env_var('PGHOST', '') }}"
      port: "{{ env_var('PGPORT', '5432') | int }}"
      user: "{{ env_var('PGUSER', '') }}"
      # When it is empty, libpq reads the password file.
      password: "{{ env_var('PGPASSWORD', '') }}"
      dbname: "{{ env_var('PGDATABASE') }}"
      schema: marts
      # Models take turns under one lock, so more threads would only wait.
      threads: 1
