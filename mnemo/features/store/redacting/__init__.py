"""Replacing a term in what readers see of the ledger, and the override rows that record it."""
