import sys

from textseg_core.cli import main

sys.exit(main())
