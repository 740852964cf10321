"""What `init` and `doctor` say of vault."""

from mnemo.core.setup import Setup


class VaultSetup(Setup):
    pass
