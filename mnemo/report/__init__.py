"""The graph as JSON, DOT and Mermaid, and the report as an HTML page."""
