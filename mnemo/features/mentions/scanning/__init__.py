"""Finding mentions in a file's bytes, and the scripts that a manifest defines."""
