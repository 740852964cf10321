"""The write transaction: the only code that changes a user's files."""
