"""One line of `mnemo doctor`."""

from enum import StrEnum
from typing import NamedTuple


class Status(StrEnum):
    OK = "ok"
    WARN = "warn"
    FAIL = "fail"


class Topic(StrEnum):
    HOOK = "hook"
    AGENT = "agent"
    CONFIGURATION = "configuration"
    GUARDED = "guarded"
    UNGUARDED = "unguarded"


class Diagnosis(NamedTuple):
    """One line of `mnemo doctor`."""

    status: Status
    topic: Topic
    message: str
    remedy: str = ""
