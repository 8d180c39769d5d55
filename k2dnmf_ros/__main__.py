"""`python -m k2dnmf_ros` is the `k2dnmf` command."""

import sys

from k2dnmf_ros.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
