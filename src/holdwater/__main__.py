import sys

from holdwater.cli import main

sys.exit(main())
