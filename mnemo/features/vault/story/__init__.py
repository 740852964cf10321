"""A story: its cast, and the prose that must agree with it."""
