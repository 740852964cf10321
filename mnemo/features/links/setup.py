"""What `init` and `doctor` say of links."""

from mnemo.core.setup import Setup


class LinksSetup(Setup):
    pass
