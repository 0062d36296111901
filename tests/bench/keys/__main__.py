"""Makes the answer keys from pinned releases, with pinned compilers. Needs git, npm and pip.

python -m tests.bench.keys [PROJECT...]
"""

import sys

from tests.bench.keys import APPLICATIONS, KEYS, LIBRARIES, make_key

for name in sys.argv[1:] or (*LIBRARIES, *APPLICATIONS):
    make_key(name)
    print(KEYS / f"{name}.json", flush=True)
