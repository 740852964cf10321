"""Memory Mason: compiling a day's captures, and the pages derived from the concepts."""

MEMORY_MASON = "memory-mason"
# A capture: `001.md`, or with its time and session `101500-abcd1234-001.md`.
CHUNK = r"(?:[0-9]{6}-[\w-]+-)?[0-9]{3}\.md"
