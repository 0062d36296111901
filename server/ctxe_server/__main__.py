import sys

from ctxe_server.cli import main

sys.exit(main())
