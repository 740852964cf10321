"""Failures that mnemo can explain."""

from mnemo.model.findings import Report


class MnemoError(Exception):
    """The work could not be done: bad usage, configuration or git state."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.hint = hint


class ConfigError(MnemoError):
    """The configuration is invalid."""


class RefusedError(MnemoError):
    """A write was refused, and no byte changed. `report` holds the findings, if there are any."""

    def __init__(self, message: str, report: Report | None = None, hint: str = "") -> None:
        super().__init__(message, hint)
        self.report = report


class UnreadableError(Exception):
    """One file cannot be read or parsed. The rest of the workspace is still checked."""

    def __init__(self, cause: str, offset: int = 0) -> None:
        super().__init__(cause)
        self.offset = offset
