"""Database migrations. Their tools keep a checksum of each, comments and all."""

import re

from mnemo.formats import doc_format

# `0001_`, `20240131120000-`, Flyway's `V4__` and `R__`, SeaORM's `m2024…`, Doctrine's `Version…`.
_VERSIONED = r"(?:[0-9]|[VUB][0-9][\w.]*__|R__|m[0-9]{8}|Version[0-9])[^/]*"
_FOLDER = r"(?i:[^/]*migrat(?:ions?|e)|db/changelog)"
_MIGRATION = (
    # Prisma and Diesel give each one a folder.
    rf"{_FOLDER}/(?:.*/)?{_VERSIONED}(?:/[^/]+)?"
    rf"|{_FOLDER}/(?:.*/)?[^/]+\.(?:sql|cql)"
    rf"|{_VERSIONED}\.(?:sql|cql)"
    # Liquibase, and then Alembic.
    r"|db/changelog/.*"
    r"|(?:alembic|migrations?)/versions/.*|versions/[0-9a-f]{12}_[^/]*\.py"
)


def is_migration(path: str) -> bool:
    """Return whether `path` is named as a database migration is: `migrations/0001_initial.py`."""
    return not doc_format(path) and bool(re.search(rf"(?:\A|/)(?:{_MIGRATION})\Z", path))
