"""The native parsers crash where memory runs out, so room for a huge file is tried first."""

_SMALL_BYTES = 1_000_000


def require_room(utf8: bytes, marks: bytes, bytes_per_mark: int) -> None:
    """Raise `MemoryError` unless there is room for a tree with a node at each of the `marks`."""
    if len(utf8) > _SMALL_BYTES:
        mark_count = len(utf8) - len(utf8.translate(None, marks))
        # Zeroed pages are never touched, so this takes no time.
        bytes(mark_count * bytes_per_mark)
