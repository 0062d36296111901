"""Unsaved text, held by one server and never written to the index."""

import os
import threading

from ctxe_index.base.source import Source, decode, open_regular


class Buffers:
    """Keyed by absolute path. A buffer counts only while it has differed from the disk since it last changed."""

    def __init__(self) -> None:
        self._unsaved: dict[str, Source] = {}
        self._lock = threading.Lock()

    def change(self, file: str, text: str) -> None:
        source = Source.from_buffer(text, file)
        with self._lock:
            if _is_on_disk(file, source):
                self._unsaved.pop(file, None)
            else:
                self._unsaved[file] = source

    def drop(self, file: str) -> None:
        with self._lock:
            self._unsaved.pop(file, None)

    def below(self, root: str) -> dict[str, Source]:
        """The unsaved files in a root, by their paths in it."""
        prefix = os.path.join(root, "")
        with self._lock:
            for file, source in list(self._unsaved.items()):
                if file.startswith(prefix) and _is_on_disk(file, source):
                    del self._unsaved[file]
            return {
                file.removeprefix(prefix).replace(os.sep, "/"): source
                for file, source in self._unsaved.items()
                if file.startswith(prefix)
            }


def _is_on_disk(file: str, source: Source) -> bool:
    try:
        with open_regular(file) as stream:
            # No encoding takes over four bytes for a character, with a CR or a byte order mark.
            return decode(stream.read(4 * len(source.text) + 8), file) == source.text
    except OSError:
        return False
