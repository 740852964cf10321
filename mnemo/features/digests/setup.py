"""What `init` and `doctor` say of digests."""

from mnemo.core.setup import Setup


class DigestsSetup(Setup):
    pass
