"""The language server. No other package knows its protocol."""
