"""The flags and subcommands of the project's own programs."""
