"""Reading and validating `mnemosyne.toml`."""
