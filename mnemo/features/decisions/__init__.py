"""Series of numbered ids, such as `REQ-12`. Decisions, such as `ADR-0007`, are a built-in one.

Start with series.py, and then decision_series.py for what decisions do differently.
"""
