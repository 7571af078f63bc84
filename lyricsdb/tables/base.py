"""Shorthand for declaring tables in which everything has a comment."""

from typing import Any

import sqlalchemy as sa

SCHEMAS = ("raw", "lyrics", "features", "ml")

metadata = sa.MetaData(
    naming_convention={
        "pk": "%(table_name)s_pkey",
        "fk": "%(table_name)s_%(column_0_name)s_fkey",
        "uq": "%(table_name)s_%(column_0_N_name)s_key",
        "ix": "%(table_name)s_%(column_0_N_name)s_idx",
    }
)


def table(name: str, comment: str, *items: sa.schema.SchemaItem) -> sa.Table:
    schema, _, bare_name = name.partition(".")
    return sa.Table(bare_name, metadata, *items, schema=schema, comment=comment)


def optional(name: str, type_: Any, comment: str, *rules: Any, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, type_, *rules, comment=comment, **options)


def required(name: str, type_: Any, comment: str, *rules: Any, **options: Any) -> sa.Column[Any]:
    return optional(name, type_, comment, *rules, nullable=False, **options)


def key(name: str, type_: Any, comment: str, *rules: Any) -> sa.Column[Any]:
    return required(name, type_, comment, *rules, primary_key=True, autoincrement=False)


def serial_key(name: str, comment: str) -> sa.Column[Any]:
    return required(name, sa.BigInteger, comment, sa.Identity(), primary_key=True)


def timestamp(name: str, comment: str) -> sa.Column[Any]:
    return required(name, sa.DateTime(timezone=True), comment, server_default=sa.func.now())


def flag(name: str, comment: str) -> sa.Column[Any]:
    return required(name, sa.Boolean, comment, server_default=sa.false())


def one_of(column: str, *values: str) -> sa.CheckConstraint:
    listed = ", ".join(f"'{value}'" for value in values)
    return sa.CheckConstraint(f"{column} in ({listed})", name=f"{column}_is_known")
