"""Listing, reading and searching the ledger and the store's other records."""
