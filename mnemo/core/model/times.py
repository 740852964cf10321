"""Telling dates and times from other text."""

import re
from datetime import datetime

# What `fromisoformat` may not accept: a closing ` UTC` or `z`, and the space in `10:00 +02:00`.
_ZONE_NAME_OR_GAP = r"(?i)\s*(?:utc|z)$|\s+(?=[+-]\d)"


def is_timestamp(text: str) -> bool:
    """Tell whether `text` is an ISO 8601 date, with or without a time and a zone."""
    try:
        datetime.fromisoformat(re.sub(_ZONE_NAME_OR_GAP, "", text))
    except ValueError:
        return False
    return True


def is_date(text: str) -> bool:
    """Tell whether `text` is a timestamp that starts with a day written as `2026-05-04`."""
    return bool(re.match(r"[0-9]{4}-[0-9]{2}-[0-9]{2}", text)) and is_timestamp(text)
