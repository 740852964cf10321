"""vault-sync: filing a session's tasks and decisions, and the pages derived from them."""

VAULT_SYNC = "vault-sync"
