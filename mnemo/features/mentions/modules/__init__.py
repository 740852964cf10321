"""The project's own modules, and the names that each one exports."""
