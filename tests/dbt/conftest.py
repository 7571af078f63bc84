import pytest

from tests.dbt.corpus import built_template


@pytest.fixture(scope="module")
def marts(new_database):
    """This module's own copy of the built corpus."""
    with new_database(built_template(new_database)) as connection:
        yield connection
