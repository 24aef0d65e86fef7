import sys

from brookdiff.cli import main

sys.exit(main())
