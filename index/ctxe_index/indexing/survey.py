"""The first step of a refresh: which files came, went, or may have changed."""

import os
from dataclasses import dataclass, field

from ctxe_index.base.errors import Cancellation
from ctxe_index.base.paths import child_of, folder_of, folders_above
from ctxe_index.base.stamps import stamp_at
from ctxe_index.indexing.link_tree import probe
from ctxe_index.store.snapshot import Snapshot
from ctxe_index.store.writer import Writer
from ctxe_index.tree.inputs import Input, read_input
from ctxe_index.tree.listing import Folder, Lister
from ctxe_index.tree.watcher import Suspects, Watcher


@dataclass
class Findings:
    added: list[str] = field(default_factory=list)
    dropped: list[str] = field(default_factory=list)
    seen: list[str] = field(default_factory=list)
    """Listed files of which nothing is known but that they exist."""
    configs: list[str] = field(default_factory=list)
    """The configs that changed."""
    turned_folders: set[str] = field(default_factory=set)
    """The folders that began or ceased to hold any file."""
    folders_changed: bool = False

    def probes(self) -> set[bytes]:
        """The questions of import rules whose answers changed."""
        files = self.added + self.dropped
        return {
            *(probe("file", path) for path in files),
            *(probe("listing", folder) for folder in set(map(folder_of, files))),
            *(probe("below", folder) for folder in {above for path in files for above in folders_above(path)}),
            *(probe("name", name) for name in {path.rpartition("/")[2] for path in files}),
            *(probe("folder", folder) for folder in self.turned_folders),
            *(probe("config", path) for path in self.configs),
        }


def changed_inputs(root: str, store: Snapshot) -> list[Input]:
    return [known for known in store.inputs() if stamp_at(os.path.join(root, known.path)) != known.stamp]


def sweep(root: str, store: Snapshot, watcher: Watcher, suspects: Suspects, *, texts: bool) -> None:
    """Stat every known folder and source, and with `texts` every other file, and suspect those that differ."""
    prefix = os.path.join(root, "")
    for path, stamp in store.folder_stamps():
        watcher.watch(path)
        if stamp_at(prefix + path) != stamp:
            suspects.folders.add(path)
    stamps = {*store.source_stamps(), *(store.texts.stamps() if texts else ())}
    suspects.files.update(path for path, stamp in stamps if stamp_at(prefix + path) != stamp)


class Survey:
    def __init__(self, root: str, writer: Writer, lister: Lister, watcher: Watcher, cancellation: Cancellation) -> None:
        self._root = root
        self._writer = writer
        self._lister = lister
        self._watcher = watcher
        self._cancellation = cancellation
        self._findings = Findings()
        self._walked: dict[str, bool] = {}
        """Each folder that was listed or dropped, and whether everything below it was too."""
        self._updates: dict[str, Folder | None] = {}

    def run(self, suspects: Suspects) -> Findings:
        self._check_inputs(suspects)
        for path in sorted(suspects.folders | suspects.subtrees):
            if path not in self._walked and (not path or self._writer.folder(path)):
                self._walk(path, deep=path in suspects.subtrees)
        self._store_folders()
        self._store_inputs()
        return self._findings

    def _check_inputs(self, suspects: Suspects) -> None:
        for known in changed_inputs(self._root, self._writer):
            now = read_input(self._root, known.path, known.role, known.folder)[0]
            if known.role == "symlink":
                suspects.folders.add(known.folder)
                suspects.files.add(known.path)
            elif now.digest == known.digest:
                self._writer.put_input(known._replace(stamp=now.stamp))
            elif known.role == "config":
                self._drop_config(known)
            else:
                suspects.subtrees.add(known.folder)

    def _walk(self, path: str, *, deep: bool, known: bool = True) -> None:
        self._cancellation.check()
        self._watcher.watch(path)
        old, new = self._writer.folder(path) if known else None, self._lister.list(path)
        deep = self._walked[path] = deep or old is None or old.marks != new.marks
        if new != old:
            self._note_change(path, old, new)
        if deep and old:
            self._findings.seen += [child_of(path, name) for name in new.files]
        for name in new.folders if deep or old is None else sorted(set(new.folders) - set(old.folders)):
            self._walk(child_of(path, name), deep=True, known=old is not None)

    def _note_change(self, path: str, old: Folder | None, new: Folder | None) -> None:
        self._updates[path] = new
        self._findings.folders_changed |= old is None or new is None
        before, after = set(old.files if old else ()), set(new.files if new else ())
        self._findings.added += [child_of(path, name) for name in sorted(after - before)]
        self._findings.dropped += [child_of(path, name) for name in sorted(before - after)]
        for name in set(old.folders if old else ()) - set(new.folders if new else ()):
            child = child_of(path, name)
            self._walked[child] = True
            self._note_change(child, self._writer.folder(child), None)

    def _store_folders(self) -> None:
        findings, writer = self._findings, self._writer
        changed = set(map(folder_of, findings.added + findings.dropped))
        touched = changed.union(*map(folders_above, changed)) if writer.meta().stage != "new" else set()
        held = set(filter(writer.holds_files, touched))
        for path, folder in self._updates.items():
            if folder:
                writer.put_folder(folder)
            else:
                writer.drop_folder(path)
        findings.turned_folders = held ^ set(filter(writer.holds_files, touched))

    def _store_inputs(self) -> None:
        read = self._lister.inputs
        for known in self._writer.inputs():
            relisted = known.folder in self._walked if known.role == "symlink" else self._walked.get(known.folder)
            if known.role != "config" and relisted and read.get(known.path) != known:
                self._writer.drop_input(known)
        for found in read.values():
            self._writer.add_input(found)
        for known in self._writer.absent_inputs(self._walked) if self._walked else ():
            if stamp_at(os.path.join(self._root, known.path)) or not self._writer.folder(known.folder):
                self._drop_config(known)

    def _drop_config(self, known: Input) -> None:
        """Whatever read it is linked again, and so stores it again."""
        self._writer.drop_input(known)
        self._findings.configs.append(known.path)
