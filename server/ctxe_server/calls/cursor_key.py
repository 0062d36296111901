"""The key that signs JSON cursors."""

import os
import tempfile
from contextlib import suppress

from ctxe_index.base.source import open_regular
from ctxe_server.calls.call import Call
from ctxe_server.inputs.settings import data_folder

KEY_BYTES = 32


def cursor_key(call: Call) -> bytes:
    """A server's lives in its memory. In the shell each page is a new process, so there it lives in a file."""
    return call.workspace.kept(_stored_key if call.in_shell else _new_key)


def _new_key() -> bytes:
    return os.urandom(KEY_BYTES)


def _stored_key() -> bytes:
    file = data_folder() / "cursor.key"
    if not os.path.exists(file):
        with suppress(OSError):
            file.parent.mkdir(parents=True, exist_ok=True)
            # Only its owner may read a temporary file, and a link appears whole and never replaces a rival's.
            with tempfile.NamedTemporaryFile(dir=file.parent, buffering=0) as draft:
                draft.write(_new_key())
                os.link(draft.name, file)
    try:
        with open_regular(file) as stream:
            return stream.read(KEY_BYTES)
    except OSError:
        # Paging must work on a read-only disk too. The shell's user may read any file, so a key that is
        # no secret gives nothing away, and it still catches an outdated or mistyped cursor.
        return os.fsencode(file)
