"""What `init` and `doctor` say of store."""

from mnemo.core.setup import Setup


class StoreSetup(Setup):
    pass
