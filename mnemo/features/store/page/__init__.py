"""The store as a Markdown page, and back."""
