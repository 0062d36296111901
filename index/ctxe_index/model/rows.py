"""The plain records that queries return."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from ctxe_index.model.links import Status
from ctxe_index.model.roles import Role
from ctxe_index.model.scans import State

Stage = Literal["new", "copied", "listed", "complete"]


class Meta(NamedTuple):
    identity: str
    """Of the file. A rebuilt index has another."""
    stage: Stage
    generation: int = 0
    """Raised by each commit that changes an answer."""
    folders_version: int = 0
    """Raised when a folder comes or goes."""
    edges_version: str = ""
    texts_version: str = ""
    updated_at: float | None = None
    invalid_reason: str | None = None
    retry_at: float | None = None
    """When the files that failed are next tried."""
    retry_seconds: float = 0


class SourceRow(NamedTuple):
    id: int
    path: str
    stamp: str
    digest: bytes | None
    state: State
    reason: str | None
    tokens: int
    symbols: int
    imports: int
    lossy: bool


class TextRow(NamedTuple):
    """A listed file, in the index of words."""

    path: str
    state: Literal["waiting", "indexed", "unindexed", "binary"]
    """An unindexed file is too large, or could not be read."""
    stamp: str
    digest: bytes | None = None
    role: Role = "source"
    size: int = 0
    segment: int | None = None
    slot: int = 0
    body: int = 0
    """This and the next two count the words in a field."""
    names: int = 0
    path_words: int = 0
    lossy: bool = False


class Edge(NamedTuple):
    source: str
    specifier: str
    status: Status
    target: str | None
    line: int
    context: str


class Bundle(NamedTuple):
    """Edges from each of some files to each of some others."""

    sources: Sequence[tuple[str, int]]
    """Each with the number of its edges to one target."""
    targets: Sequence[str]


class Heal(NamedTuple):
    at: float
    trigger: str
    added: int
    rescanned: int
    dropped: int
    scanned_bytes: int
    ms: int
