"""The rules: small functions over facts, which know neither severity nor output format."""

from importlib import import_module

# Importing a module registers its rules.
_MODULES = """bindings citations decisions digests duplicates inputs ledger policy references
sections specs style unedited"""
for _module in _MODULES.split():
    import_module(f"{__name__}.{_module}")
