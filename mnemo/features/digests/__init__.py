"""Session digests: the notes in which an agent records a session, and whether each is applied."""
