"""The typed store: its file, its page, its mutations and its merge driver."""
