"""`python -m quus.runners` is the `quus` command."""

import sys

from .cli import main

if __name__ == "__main__":
    sys.exit(main())
