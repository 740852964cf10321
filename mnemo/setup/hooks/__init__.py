"""Making git run mnemo, and telling whether it will."""
