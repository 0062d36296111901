"""Start, settings, folders, and the notifications on which the index heals."""

import asyncio
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from lsprotocol import types as lsp

from ctxe_index.indexing.barrier import Barrier
from ctxe_index.model.languages import BY_EXTENSION
from ctxe_server.calls.upkeep import exit_with, keep_log
from ctxe_server.calls.workspace import NAME_A_ROOT, is_too_wide
from ctxe_server.inputs.fields import fields_of
from ctxe_server.inputs.paths import real
from ctxe_server.inputs.settings import Layer, Settings, client_layer
from ctxe_server.lsp.documents import file_of
from ctxe_server.lsp.server import Server


def initialize(ls: Server, params: lsp.InitializeParams) -> None:
    ls.loop = asyncio.get_running_loop()
    if params.process_id:
        exit_with(params.process_id)
    uris = [folder.uri for folder in params.workspace_folders or ()] or filter(None, [ls.workspace.root_uri])
    ls.project.set_folders(_folders(uris))
    ls.first_settings = ls.first_settings.under(client_layer(params.initialization_options))
    _configure(ls, ls.first_settings)


def initialized(ls: Server, _: lsp.InitializedParams) -> None:
    _start_indexing(ls, ls.project.folders)
    workspace = ls.client_capabilities.workspace
    if workspace and workspace.did_change_watched_files and workspace.did_change_watched_files.dynamic_registration:
        sources = lsp.FileSystemWatcher(f"**/*.{{{','.join(extension[1:] for extension in BY_EXTENSION)}}}")
        options = lsp.DidChangeWatchedFilesRegistrationOptions([sources])
        registration = lsp.Registration("sources", lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
        ls.client_register_capability(lsp.RegistrationParams([registration]))


def shutdown(ls: Server, _: None) -> None:
    ls.shut_down = True
    ls.stop_work()


def did_change_configuration(ls: Server, params: lsp.DidChangeConfigurationParams) -> None:
    """Clients also send other servers' sections here, or nothing and expect to be asked."""
    ours = {"ctxe", *(field.wire_name for field in fields_of(Settings))}
    workspace = ls.client_capabilities.workspace

    def apply(settings: object) -> None:
        _configure(ls, ls.first_settings.under(client_layer(settings)))

    if isinstance(params.settings, Mapping) and ours & params.settings.keys():
        apply(params.settings)
    elif workspace and workspace.configuration:
        ask = lsp.ConfigurationParams([lsp.ConfigurationItem(section="ctxe")])
        ls.workspace_configuration(ask, lambda sections: apply(sections[0] if sections else None))


def did_change_workspace_folders(ls: Server, params: lsp.DidChangeWorkspaceFoldersParams) -> None:
    removed, added = (_folders(folder.uri for folder in group) for group in (params.event.removed, params.event.added))
    ls.project.set_folders([folder for folder in ls.project.folders if folder not in removed] + added)
    _start_indexing(ls, added)


def did_change_watched_files(ls: Server, params: lsp.DidChangeWatchedFilesParams) -> None:
    heal_for(ls, [change.uri for change in params.changes], "watchedFiles")


def heal_for(ls: Server, uris: Sequence[str], trigger: str) -> None:
    """The client may know of a write that the watcher could not see, so the files are named to the check."""
    files = [file for uri in uris if (file := file_of(uri))]
    for root in ls.project.loaded_roots:
        if paths := tuple(file.relative_to(root).as_posix() for file in files if file.is_relative_to(root)):
            ls.project.heal_soon(root, Barrier(trigger, files=paths, words=False))


def _folders(uris: Iterable[str]) -> list[Path]:
    return [real(file) for uri in uris if (file := file_of(uri))]


def _start_indexing(ls: Server, folders: Sequence[Path]) -> None:
    for folder in folders:
        problems = ls.project.settings_of(folder).problems
        _warn(ls, [f"{folder} is never indexed; {NAME_A_ROOT}"] if is_too_wide(folder) else problems)
        ls.project.heal_soon(folder, Barrier("start", words=False))


def _configure(ls: Server, settings: Layer) -> None:
    ls.project.configure(settings)
    keep_log(ls.project.settings.log_file)
    _warn(ls, settings.problems)


def _warn(ls: Server, messages: Sequence[str]) -> None:
    for message in messages:
        ls.window_show_message(lsp.ShowMessageParams(lsp.MessageType.Warning, f"ctxe: {message}"))
