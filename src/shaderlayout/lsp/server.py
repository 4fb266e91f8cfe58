"""The server's process: the protocol's methods, the open documents, and their projects."""

from __future__ import annotations

import asyncio
import inspect
import logging
import os
import tempfile
import uuid
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcContentModified, JsonRpcException, JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer

from shaderlayout import __version__
from shaderlayout.lsp.documents import Document, Json, Position, Range, Snapshot, file_path
from shaderlayout.lsp.project import HintSettings, Project
from shaderlayout.lsp.protocol import Protocol
from shaderlayout.lsp.workers import WorkerError, take_standard_streams
from shaderlayout.project.config.finding import FILE_NAME
from shaderlayout.readers.detection import is_shader_name
from shaderlayout.shader.host_languages import host_language_of
from shaderlayout.system.paths import folders_upward, identity, is_within, repository_root

_SECTION = "shaderlayout"
_MOST_SECONDS_FOR_INDEX = 30  # How long a hover or "go to definition" waits for one.

_log = logging.getLogger(__name__)


def serve() -> bool:
    """Serve until the client exits or is gone. Returns whether it asked for a shutdown first."""
    logging.getLogger("pygls").setLevel(logging.CRITICAL)  # It logs each cancelled request.
    server = Server()
    try:
        server.start_io(*take_standard_streams())
    finally:
        server.close_projects()
    return server.was_shut_down


class Server(LanguageServer):
    def __init__(self) -> None:
        super().__init__("shaderlayout", __version__, protocol_cls=Protocol)
        self.was_shut_down = False
        self._documents: dict[str, Document] = {}
        self._folders: list[str] = []
        self._projects: dict[str | None, Project] = {}  # By the URI of the folder.
        self._project_uris: dict[str, str | None] = {}  # The key in `_projects` of each document.
        self._published: dict[str, tuple[int | None, list[Json]]] = {}
        self._edits: dict[str, asyncio.Future[None]] = {}  # Each ends with its document's version.
        self._hints = HintSettings()
        self._progress: dict[Project, str] = {}
        quick_fixes = types.CodeActionOptions(code_action_kinds=[types.CodeActionKind.QuickFix])
        self.feature(types.TEXT_DOCUMENT_CODE_ACTION, quick_fixes)(_as_function(self._code_action))
        handlers: dict[str, Callable[[Any], Any]] = {
            types.INITIALIZE: self._initialize,
            types.INITIALIZED: self._initialized,
            types.SHUTDOWN: self._shut_down,
            types.TEXT_DOCUMENT_DID_OPEN: self._did_open,
            types.TEXT_DOCUMENT_DID_CHANGE: self._did_change,
            types.TEXT_DOCUMENT_DID_CLOSE: self._did_close,
            types.TEXT_DOCUMENT_DID_SAVE: self._files_changed,
            types.WORKSPACE_DID_CHANGE_WATCHED_FILES: self._files_changed,
            types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: self._folders_changed,
            types.WORKSPACE_DID_CHANGE_CONFIGURATION: self._settings_changed,
            types.TEXT_DOCUMENT_HOVER: self._hover,
            types.TEXT_DOCUMENT_INLAY_HINT: self._inlay_hint,
            types.TEXT_DOCUMENT_DEFINITION: self._other_side,
            "shaderlayout/byteMap": self._byte_map,
            "shaderlayout/sync": self._synchronize,
        }
        for method, handler in handlers.items():
            self.feature(method)(_as_function(handler))

    def report_server_error(self, error: Exception, source: object) -> None:
        if not isinstance(error, JsonRpcContentModified):
            _log.error("%r", error)

    # Starting and ending

    def _initialize(self, params: types.InitializeParams) -> None:
        self._folders = [each.uri for each in params.workspace_folders or ()]
        if not self._folders and self.workspace.root_uri:
            self._folders = [self.workspace.root_uri]
        self._take_settings(params.initialization_options)

    async def _initialized(self, _: object) -> None:
        self._assign_projects()
        await self._fetch_settings()

    def _shut_down(self, _: object) -> None:
        self.was_shut_down = True
        self.close_projects()

    def close_projects(self) -> None:
        while self._projects:
            self._projects.popitem()[1].close()

    # Settings

    async def _settings_changed(self, params: types.DidChangeConfigurationParams) -> None:
        if not self._take_settings(params.settings):
            await self._fetch_settings()

    async def _fetch_settings(self) -> None:
        if getattr(self.client_capabilities.workspace, "configuration", False):
            request = types.ConfigurationParams([types.ConfigurationItem(section=_SECTION)])
            with suppress(JsonRpcException, IndexError):
                self._take_settings((await self.workspace_configuration_async(request))[0])

    def _take_settings(self, settings: object) -> bool:
        """Read `inlayHints`, inside our section or bare. Returns whether it was there."""
        for key in (_SECTION, "inlayHints"):
            if isinstance(settings, dict):
                settings = settings.get(key, settings if key == _SECTION else None)
        if not isinstance(settings, dict):
            return False
        given = {
            k: v for k, v in settings.items() if k in self._hints._fields and isinstance(v, bool)
        }
        if (hints := self._hints._replace(**given)) != self._hints:
            self._hints = hints
            self._refresh_hints()
        return True

    def _refresh_hints(self) -> None:
        support = getattr(self.client_capabilities.workspace, "inlay_hint", None)
        if support and support.refresh_support and self._documents:
            self.workspace_inlay_hint_refresh(None)

    # Documents and their projects

    def _did_open(self, params: types.DidOpenTextDocumentParams) -> None:
        item = params.text_document
        language = str(getattr(item.language_id, "value", item.language_id))
        self._published.pop(item.uri, None)
        self._replace(item.uri, Document(item.uri, item.version, language, item.text))

    def _did_change(self, params: types.DidChangeTextDocumentParams) -> None:
        if (document := self._documents.get(params.text_document.uri)) is None:
            return
        for change in params.content_changes:
            if isinstance(change, types.TextDocumentContentChangePartial):
                document = document.edited(*_range(change.range), change.text)
            else:
                document = document._replace(text=change.text)
        self._replace(document.uri, document._replace(version=params.text_document.version))

    def _did_close(self, params: types.DidCloseTextDocumentParams) -> None:
        self._replace(params.text_document.uri, None)

    def _replace(self, uri: str, document: Document | None) -> None:
        is_edit = document is not None and uri in self._documents
        if edit := self._edits.pop(uri, None):
            edit.set_result(None)
        if document is None:
            self._documents.pop(uri, None)
        else:
            self._documents[uri] = document
            self._edits[uri] = asyncio.get_running_loop().create_future()
        if not is_edit:
            self._assign_projects()
        is_shader_edit = is_edit and is_shader_name(uri)
        for project in self._projects.values():
            project.changed(is_shader_edit=is_shader_edit)

    def _files_changed(self, _: object) -> None:
        for project in self._projects.values():
            project.changed()

    def _folders_changed(self, params: types.DidChangeWorkspaceFoldersParams) -> None:
        removed = {each.uri for each in params.event.removed}
        kept = [uri for uri in self._folders if uri not in removed]
        self._folders = kept + [each.uri for each in params.event.added]
        self._assign_projects()
        self._files_changed(None)

    def _assign_projects(self) -> None:
        """Have a project for each folder of the workspace, and for each document outside them."""
        folders = {
            uri: identity(p) for uri in self._folders if os.path.isdir(p := file_path(uri) or "")
        }
        self._project_uris = {uri: _project_uri(uri, folders) for uri in self._documents}
        wanted = {*folders, *self._project_uris.values()}
        for uri in self._projects.keys() - wanted:
            self._end_progress(self._projects[uri])
            self._projects.pop(uri).close()
        for uri in wanted - self._projects.keys():
            self._projects[uri] = project = Project(self, uri)
            project.changed()
            if uri:
                self._begin_progress(project)
        self.publish()

    def snapshot(self, project: Project) -> Snapshot:
        own = frozenset(uri for uri, home in self._project_uris.items() if home == project.uri)
        return Snapshot(tuple(self._documents.values()), own)

    # What projects report

    def publish(self) -> None:
        """Send the diagnostics that have changed, unless they are for an older text."""
        projects = self._projects.values()
        outdated = [each for each in projects if each.reported_for != self.snapshot(each)]
        unknown = {uri for each in projects for uri in each.report.awaiting_index}
        unknown.update(
            uri for it in outdated for uri in (*it.report.diagnostics, *self.snapshot(it).own)
        )
        found: dict[str, list[Json]] = {uri: [] for uri in (*self._documents, *self._published)}
        for project in projects:
            for uri, own in project.report.diagnostics.items():
                others = found.get(uri, [])
                found[uri] = others + [each for each in own if each not in others]
        for uri, diagnostics in found.items():
            version = self._version(uri)
            if uri not in unknown and self._published.get(uri) != (version, diagnostics):
                params = {"uri": uri, "diagnostics": diagnostics}
                numbered = params if version is None else {**params, "version": version}
                self.protocol.notify(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, numbered)
                self._published[uri] = version, diagnostics
                if version is None and not diagnostics:
                    del self._published[uri]

    def indexed(self, project: Project) -> None:
        self._refresh_hints()
        if project.update and project.update.is_complete:
            self._end_progress(project)

    def _begin_progress(self, project: Project) -> None:
        def begin(_: object = None) -> None:
            if project.uri in self._projects and not (
                project.update and project.update.is_complete
            ):
                self._progress[project] = token
                self.work_done_progress.begin(
                    token, types.WorkDoneProgressBegin("Checking layouts")
                )

        if getattr(self.client_capabilities.window, "work_done_progress", False):
            token = str(uuid.uuid4())
            self.window_work_done_progress_create(types.WorkDoneProgressCreateParams(token), begin)

    def _end_progress(self, project: Project) -> None:
        if token := self._progress.pop(project, None):
            self.work_done_progress.end(token, types.WorkDoneProgressEnd())

    # Requests

    async def _answer(self, uri: str, ask: Callable[[Project], Awaitable[Any]]) -> Any:
        """Ask a document's project. An edit to it cancels this, and one to another repeats it."""
        while uri in self._documents:
            texts, edit = dict(self._documents), self._edits[uri]
            task = asyncio.ensure_future(ask(self._projects[self._project_uris[uri]]))
            try:
                await asyncio.wait([task, edit], return_when=asyncio.FIRST_COMPLETED)
            finally:
                task.cancel()
            if edit.done() or task.cancelled():
                raise JsonRpcContentModified("the document has changed")
            if texts == self._documents:
                try:
                    return task.result()
                except WorkerError as error:
                    _log.error("%s", error)
                    break
        return None

    async def _hover(self, params: types.HoverParams) -> Any:
        uri, position = params.text_document.uri, _position(params.position)

        async def ask(project: Project) -> Any:
            found = await project.ask_analyzer("hover", uri, position)
            if found is None and host_language_of(uri):
                return await self._about_pairs(project, "hover", uri, position)
            return found

        return await self._answer(uri, ask)

    async def _inlay_hint(self, params: types.InlayHintParams) -> Any:
        uri, lines = params.text_document.uri, _range(params.range)
        return await self._answer(uri, lambda it: it.ask_analyzer("hints", uri, lines, self._hints))

    async def _other_side(self, params: types.DefinitionParams) -> Any:
        uri, position = params.text_document.uri, _position(params.position)
        return await self._answer(
            uri, lambda it: self._about_pairs(it, "other_side", uri, position)
        )

    async def _about_pairs(self, project: Project, method: str, uri: str, at: Position) -> Any:
        if uri in self._documents and project.may_be_paired(self._documents[uri], at.line):
            with suppress(asyncio.TimeoutError):
                return await asyncio.wait_for(
                    project.ask_indexer(method, uri, at), _MOST_SECONDS_FOR_INDEX
                )
        return None

    async def _synchronize(self, _: object) -> None:
        await asyncio.gather(*(each.synchronize() for each in self._projects.values()))

    async def _code_action(self, params: types.CodeActionParams) -> Any:
        uri, lines = params.text_document.uri, _range(params.range)
        if params.context.only and types.CodeActionKind.QuickFix not in params.context.only:
            return []

        async def ask(project: Project) -> Any:
            actions, may_have_fix = await project.ask_analyzer("actions", uri, lines)
            if not may_have_fix:
                return actions
            fixes = await project.ask_indexer("fixes", uri, lines) or []
            return fixes + (await project.ask_analyzer("actions", uri, lines))[0]

        actions = await self._answer(uri, ask)
        support = getattr(self.client_capabilities.workspace, "workspace_edit", None)
        if actions and support and support.document_changes:
            return [{**each, "edit": self._with_versions(each["edit"])} for each in actions]
        return actions

    def _with_versions(self, edit: Json) -> Json:
        """An edit that the editor refuses if one of its documents has changed since."""
        changes = [
            {"textDocument": {"uri": uri, "version": self._version(uri)}, "edits": edits}
            for uri, edits in edit["changes"].items()
        ]
        return {"documentChanges": changes}

    def _version(self, uri: str) -> int | None:
        return self._documents[uri].version if uri in self._documents else None

    async def _byte_map(self, params: Any) -> Any:
        uri = getattr(getattr(params, "textDocument", None), "uri", None)
        if not isinstance(uri, str):
            raise JsonRpcInvalidParams("`textDocument.uri` is missing")
        html = await self._answer(uri, lambda project: project.ask_analyzer("byte_map", uri))
        return html and {"html": html}


def _as_function(method: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """A plain function for a bound method, since pygls sets attributes on a handler."""

    async def call_later(params: Any) -> Any:
        return await method(params)

    return call_later if inspect.iscoroutinefunction(method) else lambda params: method(params)


def _project_uri(uri: str, folders: dict[str, str]) -> str | None:
    """The URI of a document's project: the innermost of the workspace's folders that holds it.

    Outside them, it is the nearest folder with a configuration. If the workspace has no folders,
    the document's repository will do too, or else its own folder.
    """
    if (path := file_path(uri)) is None:
        return None
    start = os.path.dirname(path)
    if holders := [each for each, folder in folders.items() if is_within(identity(start), folder)]:
        return max(holders, key=lambda each: len(folders[each]))
    configured = (it for it in folders_upward(start) if os.path.isfile(os.path.join(it, FILE_NAME)))
    root = next(configured, None if folders else repository_root(start) or _own_folder(start))
    return Path(root).as_uri() if root else None


def _own_folder(folder: str) -> str | None:
    """A folder, unless it holds too much else to be searched for a shader's hosts."""
    crowded = map(identity, (os.path.expanduser("~"), tempfile.gettempdir()))
    is_crowded = any(is_within(each, identity(folder)) for each in crowded)
    return folder if os.path.isdir(folder) and not is_crowded else None


def _position(position: types.Position) -> Position:
    return Position(position.line, position.character)


def _range(given: types.Range) -> Range:
    return _position(given.start), _position(given.end)
