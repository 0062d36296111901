"""Answers the questions of import rules from a snapshot, and records each as a probe."""

import os
import zlib
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Concatenate, Literal, ParamSpec, TypeVar

from ctxe_index.base.errors import Interruption, NotReady
from ctxe_index.base.paths import child_of, folder_of
from ctxe_index.base.source import Source, digest_of
from ctxe_index.base.stamps import stamp_at
from ctxe_index.indexing.installed import Installed
from ctxe_index.languages import load_language
from ctxe_index.model.facts import Import
from ctxe_index.model.links import EXTERNAL, UNRESOLVED, Link, Tree, seen_from
from ctxe_index.model.origins import is_library
from ctxe_index.store.database import StoreError
from ctxe_index.store.snapshot import Snapshot
from ctxe_index.tree.file_types import FileTypes
from ctxe_index.tree.inputs import Input, read_text_input
from ctxe_index.tree.listing import Folder

P = ParamSpec("P")
T = TypeVar("T")

Question = Literal["root", "file", "folder", "listing", "below", "name", "key", "config"]
MAX_UNGROUPED_PROBES = 24
_ASKED_DISK = frozenset([b"disk"])
"""Marks what depends on installed packages. No watcher covers them, so it is kept for one view only."""


def probe(question: Question, subject: str) -> bytes:
    """A collision only makes a file link again for nothing."""
    return b"%x" % zlib.crc32(f"{question} {subject}".encode(errors="replace"))


def group_probe(group: int) -> bytes:
    return b"g%x" % -group


class Answers:
    """What was asked of one state of the tree. Several threads may share it."""

    def __init__(self) -> None:
        self.results: dict[tuple[object, ...], tuple[Any, frozenset[bytes]]] = {}
        self.folders: dict[str, Folder | None] = {}
        self.listings: dict[str, frozenset[str]] = {}
        self.configs: dict[str, Input] = {}
        self.groups: dict[int, frozenset[bytes]] = {}
        """Large sets of probes that many files share, stored once. Their ids are negative, unlike a source's."""

    def configs_unchanged(self, root: str) -> bool:
        read = [found for found in list(self.configs.values()) if found.role == "config"]
        return all(stamp_at(f"{root}/{found.path}") == found.stamp for found in read)


class LinkTree:
    """A `Tree`. `unsaved` gives the keys that each unsaved file provides; `configs` stand in for the disk's."""

    def __init__(
        self,
        root: str,
        snapshot: Snapshot,
        types: FileTypes,
        answers: Answers,
        unsaved: Mapping[str, Callable[[], Sequence[str]]] | None = None,
        *,
        complete: bool = True,
        installed: Installed | None = None,
        configs: Mapping[str, Source] | None = None,
    ) -> None:
        self._configs = configs or {}
        self.answers = answers
        self.probes: set[bytes] = set()
        self._root = root
        self._snapshot = snapshot
        self._types = types
        self._unsaved = unsaved or {}
        self._complete = complete
        self._installed = installed
        self._results_from_disk: dict[tuple[object, ...], tuple[Any, frozenset[bytes]]] = {}

    def link(self, path: str, statement: Import) -> Sequence[Link]:
        return seen_from(path, self.link_all(path, [statement])[0])

    def link_all(self, path: str, statements: Sequence[Import]) -> list[Sequence[Link]]:
        language = self._types.language(path)
        if language is None or not statements:
            return [UNRESOLVED for _ in statements]
        rule = load_language(language).link
        return [self._link(rule, path, statement) for statement in statements]

    def link_installed(self, path: str, statement: Import) -> Sequence[Link]:
        """The files of installed packages that an import reaches. With none, it is external."""
        language = self._types.language(path)
        rule = getattr(load_language(language), "link_installed", None) if language else None
        targets = [link.target for link in self._link(rule, path, statement) if link.target] if rule else []
        real = (self.installed(target) if is_library(target) else target for target in targets)
        return [Link("resolved", target) for target in real if target] or EXTERNAL

    def _link(
        self, rule: Callable[[Tree, str, Import], Sequence[Link]], path: str, statement: Import
    ) -> Sequence[Link]:
        try:
            return rule(self, path, statement) or UNRESOLVED
        except (Interruption, StoreError):
            raise
        except Exception as error:
            # A manifest that the rules did not foresee costs this import, and not the whole index.
            self.read(path)
            self.report(path, f"the import of {statement.specifier} could not be followed ({error!r:.200})")
            return UNRESOLVED

    def root_name(self) -> str:
        self.probes.add(probe("root", ""))
        return os.path.basename(self._root)

    def is_file(self, path: str) -> bool:
        if disk := self._disk_for(path):
            return disk.is_file(path)
        listing = self._listing(folder := folder_of(path))
        if not listing and not self.cached(LinkTree._is_folder, folder):
            return False  # One probe then stands for all that is tried in a missing folder.
        self.probes.add(probe("file", path))
        return path in listing

    def is_folder(self, path: str) -> bool:
        if disk := self._disk_for(path):
            return os.path.isdir(disk.existing(path) or "")
        return self.cached(LinkTree._is_folder, path)

    def files_in(self, folder: str) -> Sequence[str]:
        if disk := self._disk_for(folder):
            return [child_of(folder, name) for name in disk.listing(folder).files]
        self.probes.add(probe("listing", folder))
        return sorted(self._listing(folder))

    def files_below(self, folder: str) -> Sequence[str]:
        self.probes.add(probe("below", folder))
        found, folders = {path for path in self._unsaved if path.startswith(child_of(folder, ""))}, [folder]
        for path in folders:  # The list grows by the subfolders of each.
            if stored := self._folder(path):
                found.update(child_of(path, name) for name in stored.files)
                folders += [child_of(path, name) for name in stored.folders]
        return sorted(found)

    def files_named(self, name: str) -> Sequence[str]:
        return self.cached(LinkTree._files_named, name)

    def providers(self, key: str) -> Sequence[str]:
        if not self._complete:
            raise NotReady
        return self.cached(LinkTree._providers, key)

    def read(self, path: str) -> str | None:
        if disk := self._disk_for(path):
            source = disk.source(path)
            return source.text if source else None
        return self.cached(LinkTree._read, path)

    def installed(self, path: str, *, named_by: str = "") -> str | None:
        disk = self._disk()
        if disk and named_by:
            disk.admit(path, named_by)
        real = disk.existing(path, is_named=bool(named_by)) if disk else None
        if not disk or not real:
            return None
        own = disk.in_root(real)
        return own if own is not None and (self.is_file(own) or self.is_folder(own)) else real

    def folders_in(self, folder: str) -> Sequence[str]:
        disk = self._disk()
        real = disk.real(folder) if disk else None
        return [child_of(real, name) for name in disk.listing(real).folders] if disk and real else []

    def environments(self, *, active: bool = True) -> Sequence[str]:
        disk = self._disk()
        return disk.environments(active=active) if disk else []

    def report(self, path: str, problem: str) -> None:
        found = self.answers.configs.get(path)
        if found and not found.problem:
            self.answers.configs[path] = found._replace(problem=problem.encode(errors="replace").decode())

    def cached(self, function: Callable[Concatenate[Any, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        known = self.answers.results.get((function, args)) or self._results_from_disk.get((function, args))
        if known is None:
            outer, self.probes = self.probes, set()
            try:
                value = function(self, *args, **kwargs)
                if self.probes >= _ASKED_DISK:
                    known = self._results_from_disk[function, args] = value, _ASKED_DISK
                else:
                    known = self.answers.results[function, args] = value, self._grouped(self.probes)
            finally:
                self.probes = outer
        self.probes |= known[1]
        result: T = known[0]
        return result

    def _disk(self) -> Installed | None:
        if self._installed:
            self.probes |= _ASKED_DISK
        return self._installed

    def _disk_for(self, path: str) -> Installed | None:
        return self._disk() if self._installed and is_library(path) else None

    def _grouped(self, probes: set[bytes]) -> frozenset[bytes]:
        if len(probes) <= MAX_UNGROUPED_PROBES:
            return frozenset(probes)
        group = -1 - int.from_bytes(digest_of(b" ".join(sorted(probes)))[:6])
        self.answers.groups[group] = frozenset(probes)
        return frozenset([group_probe(group)])

    def _folder(self, path: str) -> Folder | None:
        if path not in self.answers.folders:
            self.answers.folders[path] = self._snapshot.folder(path)
        return self.answers.folders[path]

    def _listing(self, folder: str) -> frozenset[str]:
        listing = self.answers.listings.get(folder)
        if listing is None:
            stored = self._folder(folder)
            paths = [child_of(folder, name) for name in stored.files] if stored else []
            unsaved = [path for path in self._unsaved if folder_of(path) == folder]
            listing = self.answers.listings[folder] = frozenset(paths + unsaved)
        return listing

    def _is_folder(self, path: str) -> bool:
        self.probes.add(probe("folder", path))
        parent, _, name = path.rpartition("/")
        stored = self._folder(parent)
        is_saved = not path or (stored is not None and name in stored.folders and self._snapshot.holds_files(path))
        return is_saved or any(file.startswith(path + "/") for file in self._unsaved)

    def _files_named(self, name: str) -> Sequence[str]:
        self.probes.add(probe("name", name))
        unsaved = (path for path in self._unsaved if path.rpartition("/")[2] == name)
        return sorted({*self._snapshot.files_named(name), *unsaved})

    def _providers(self, key: str) -> Sequence[str]:
        self.probes.add(probe("key", key))
        saved = [path for path in self._snapshot.providers(key) if path not in self._unsaved]
        return sorted(saved + [path for path, keys in self._unsaved.items() if key in keys()])

    def _read(self, path: str) -> str | None:
        if not path.isprintable() or path.startswith("/") or ".." in path.split("/"):
            return None
        if path in self._configs:
            return self._configs[path].text or None
        self.probes.add(probe("config", path))
        found, text = read_text_input(self._root, path, "config")
        if found.stamp is None and self._folder(folder_of(path)):
            found = Input(path, "absent", folder_of(path))
        self.answers.configs[path] = found
        return text
