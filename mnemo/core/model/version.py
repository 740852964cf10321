"""Which mnemo this is, and where it is installed."""

import os

__version__ = "0.2.0"

PACKAGE_FOLDER = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
