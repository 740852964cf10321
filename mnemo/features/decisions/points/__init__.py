"""The numbered points of a decision record, and citations of them such as `ADR-2 D5`."""
