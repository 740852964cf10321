"""`mnemo init`: a first configuration for what a repository already has."""
