"""Stands in for the parser, in a worker."""

import os
import signal
import time

from ctxe_index.indexing.scan import scan_file


def scan_or_die(file, *rest):
    with open(file) as stream:
        text = stream.read()
    if "crash" in text:
        os.kill(os.getpid(), signal.SIGKILL)
    while "stall" in text:
        pass
    if "wait" in text:
        time.sleep(1)  # As on a busy or suspended machine.
    return scan_file(file, *rest)
