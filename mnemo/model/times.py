"""Telling dates and times from other text."""

import re
from datetime import datetime


def is_timestamp(text: str) -> bool:
    try:
        datetime.fromisoformat(re.sub(r"(?i)\s*(?:utc|z)$|\s+(?=[+-]\d)", "", text))
    except ValueError:
        return False
    return True


def is_date(text: str) -> bool:
    return bool(re.match(r"[0-9]{4}-[0-9]{2}-[0-9]{2}", text)) and is_timestamp(text)
