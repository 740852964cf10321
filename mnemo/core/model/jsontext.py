"""Indented JSON."""

import json


def indented(value: object) -> str:
    """Return `value` as the store and the reports are written: two spaces, and Unicode as it is."""
    # The values are trees, and looking for cycles is a tenth of the time on a large store.
    return json.dumps(value, indent=2, ensure_ascii=False, check_circular=False)
