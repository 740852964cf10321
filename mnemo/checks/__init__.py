"""The rules: small functions over facts, which know neither severity nor output format."""

from mnemo.checks import (
    bindings,
    citations,
    decisions,
    digests,
    duplicates,
    inputs,
    ledger,
    links,
    page,
    policy,
    retargeting,
    sections,
    style,
)

# Importing a module registers its rules.
__all__ = [
    "bindings",
    "citations",
    "decisions",
    "digests",
    "duplicates",
    "inputs",
    "ledger",
    "links",
    "page",
    "policy",
    "retargeting",
    "sections",
    "style",
]
