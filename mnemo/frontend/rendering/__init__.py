"""A report as text, JSON, GitHub annotations or SARIF."""
