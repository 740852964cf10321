"""Memory Mason: compiling a day's captures, and the pages derived from the concepts."""

MEMORY_MASON = "memory-mason"
