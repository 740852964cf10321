"""mnemo: a git-native integrity checker for docs, ledgers and code citations."""

__version__ = "0.1.0"
