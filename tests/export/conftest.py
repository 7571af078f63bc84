from tests.dbt.conftest import marts  # noqa: F401
