"""A vault's notes and attachments."""
