"""What users ask about a workspace: `query`, and the graph."""
