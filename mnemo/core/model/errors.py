"""Failures that mnemo can explain."""

from mnemo.core.model.findings import Report


class MnemoError(Exception):
    """The work could not be done: bad usage, configuration or git state."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.hint = hint


class ConfigError(MnemoError):
    """The configuration is invalid."""

    def __init__(self, message: str, hint: str = "", *, path: str = "") -> None:
        self.path = path
        # The message, without the path in front.
        self.cause = message
        if path:
            message = f"{path}: {message}"
        super().__init__(message, hint)


class RefusedError(MnemoError):
    """A write was refused, and no byte changed. `report` holds the findings, if there are any."""

    def __init__(self, message: str, report: Report | None = None, hint: str = "") -> None:
        super().__init__(message, hint)
        self.report = report


class UnreadableError(Exception):
    """One file cannot be read or parsed. The rest of the workspace is still checked."""

    def __init__(self, cause: str, offset: int = 0, hint: str = "") -> None:
        super().__init__(cause)
        self.offset = offset
        self.hint = hint
