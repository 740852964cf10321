"""The native parsers crash where memory runs out, so room for a huge file is tried first."""

_SMALL_BYTES = 1_000_000


def require_room(utf8: bytes, marks: bytes, bytes_per_mark: int) -> None:
    """Raise `MemoryError` now if parsing a huge file would exhaust memory and crash the parser.

    The need is estimated as `bytes_per_mark` for each byte of the text that is one of `marks`, the
    punctuation that can start a syntax node.
    """
    if len(utf8) > _SMALL_BYTES:
        mark_count = len(utf8) - len(utf8.translate(None, marks))
        # A trial allocation. Its zeroed pages are never touched, so it takes no time.
        bytes(mark_count * bytes_per_mark)
