"""mnemo: a git-native integrity checker for docs, ledgers and code citations.

The names in `__all__` are the public API. Every submodule is private.
"""

from typing import TYPE_CHECKING

from mnemo.core.model.errors import ConfigError, MnemoError, RefusedError
from mnemo.core.model.findings import Finding, Receipt, Related, Report
from mnemo.core.model.version import __version__

if TYPE_CHECKING:
    from mnemo.api import apply_mutation, check, validate_workspace

__all__ = [
    "ConfigError",
    "Finding",
    "MnemoError",
    "Receipt",
    "RefusedError",
    "Related",
    "Report",
    "__version__",
    "apply_mutation",
    "check",
    "validate_workspace",
]


def __getattr__(name: str) -> object:
    # The engine is loaded on first use, so that `mnemo --version` does not pay for it.
    if name in __all__:
        from mnemo import api

        return getattr(api, name)
    raise AttributeError(f"module 'mnemo' has no attribute {name!r}")
