"""What the tools that read files straight from disk share."""

from pathlib import Path

from ctxe_index.base.tokens import estimate_tokens
from ctxe_index.readers.file import FileBytes
from ctxe_server.calls.call import Call
from ctxe_server.render.text import shown

SAMPLE_BYTES = 16 << 10


def name_of_file(call: Call, file: FileBytes) -> str:
    name = call.spelled(Path(file.path))
    is_edited = name in call.workspace.buffers.below(str(call.root))
    return shown(name) + (" (on disk; its open buffer differs)" if is_edited else "")


def credit_file(call: Call, file: FileBytes) -> None:
    """Say that the answer spares the whole file, whose tokens are judged from its start."""
    if sample := file.read(0, SAMPLE_BYTES):
        tokens = estimate_tokens(sample.decode(errors="ignore")) * file.size // len(sample)
        call.stands_for_file(Path(file.path), file.status, tokens)
