"""The workspace as a whole: what links to what, and what that suggests doing next."""
