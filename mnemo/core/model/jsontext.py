"""Indented JSON."""

import json


def indented(value: object) -> str:
    """Return `value` as the store and the reports are written: two spaces, and Unicode as it is."""
    return json.dumps(value, indent=2, ensure_ascii=False)
