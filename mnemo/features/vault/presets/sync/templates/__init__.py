"""Starting a new note from the vault's own template, without running any of its code."""
