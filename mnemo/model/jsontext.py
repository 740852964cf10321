"""Indented JSON."""

import json
from json.encoder import encode_basestring
from typing import Any


def indented(value: Any, margin: str = "\n") -> str:
    """As `json.dumps` with an indent of 2, which is four times slower before Python 3.13."""
    inner, quote = margin + "  ", encode_basestring
    if value and type(value) is dict:
        members = [
            f"{quote(key)}: {quote(item) if type(item) is str else indented(item, inner)}"
            for key, item in value.items()
        ]
        return f"{{{inner}{f',{inner}'.join(members)}{margin}}}"
    if value and type(value) is list:
        members = [quote(item) if type(item) is str else indented(item, inner) for item in value]
        return f"[{inner}{f',{inner}'.join(members)}{margin}]"
    return json.dumps(value)
