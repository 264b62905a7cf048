import sys

from holdwater._cli import main

sys.exit(main())
