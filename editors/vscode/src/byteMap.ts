// The panel beside the source that shows the server's page of a shader's bytes.

import { createHash } from "node:crypto";
import * as path from "node:path";
import * as vscode from "vscode";
import { LSPErrorCodes, ResponseError } from "vscode-languageclient/node";
import { ALL_FILES, isShader } from "./files";
import type { Server } from "./server";

const TYPING_PAUSE_MS = 250;

// The page keeps the reader's choices in its address, and their place in its history entry.
// A refresh replaces the frame, so this carries both over to the next one. Another shader's page
// starts at its top, although VS Code scrolls each new frame to where the last one was.
const KEEP_PLACE = `{
  const editor = acquireVsCodeApi();
  const saved = editor.getState();
  const { title } = document;
  if (saved?.title === title) history.replaceState(saved.place, "", saved.search);
  else addEventListener("load", () => setTimeout(() => scrollTo(0, 0)));
  const save = () => editor.setState({ title, place: history.state, search: location.search });
  for (const name of ["scrollend", "change", "input"]) addEventListener(name, () => setTimeout(save));
}`;
const KEEP_PLACE_HASH = createHash("sha256").update(KEEP_PLACE).digest("base64");

/** Adds that script to the page. The page's own policy forbids any other, and all fetching. */
const forWebview = (page: string) =>
  page
    .replace("script-src ", `script-src 'sha256-${KEEP_PLACE_HASH}' `)
    .replace("</head>", `<style>body { padding: 0 }</style><script>${KEEP_PLACE}</script></head>`);

const notice = (text: string) =>
  `<!doctype html><meta http-equiv="Content-Security-Policy" content="default-src 'none'"><p>${text}`;

/** There is at most one. It follows the active shader, and any edit that could change it. */
export class ByteMap {
  private static current: ByteMap | undefined;

  private readonly panel = vscode.window.createWebviewPanel(
    "shaderlayout.byteMap",
    "Byte map",
    { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
    { enableScripts: true, enableForms: false, localResourceRoots: [] },
  );
  // The refresh that is waiting or running. The answer to any earlier one is dropped.
  private pending: NodeJS.Timeout | undefined;

  static show(server: Server, uri: vscode.Uri): void {
    ByteMap.current?.panel.reveal(undefined, true);
    (ByteMap.current ??= new ByteMap(server, uri)).follow(uri);
  }

  private constructor(
    private readonly server: Server,
    private uri: vscode.Uri,
  ) {
    const refresh = () => this.refreshAfter(TYPING_PAUSE_MS);
    const watcher = vscode.workspace.createFileSystemWatcher(ALL_FILES);
    const listeners = vscode.Disposable.from(
      watcher,
      watcher.onDidChange(refresh),
      watcher.onDidCreate(refresh),
      watcher.onDidDelete(refresh),
      server.onDidRestart(refresh),
      vscode.languages.onDidChangeDiagnostics(refresh),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (document.uri.scheme !== "output") refresh();
      }),
      vscode.window.onDidChangeActiveTextEditor((editor) => {
        if (editor && isShader(editor.document)) this.follow(editor.document.uri);
      }),
    );
    this.panel.onDidDispose(() => {
      listeners.dispose();
      clearTimeout(this.pending);
      ByteMap.current = this.pending = undefined;
    });
  }

  private follow(uri: vscode.Uri): void {
    this.uri = uri;
    this.panel.title = `Byte map: ${path.posix.basename(uri.path)}`;
    this.refreshAfter(0);
  }

  private refreshAfter(delay: number): void {
    clearTimeout(this.pending);
    const refresh = setTimeout(async () => {
      const html = await this.fetchPage();
      if (this.pending !== refresh) return;
      if (html === undefined) this.refreshAfter(TYPING_PAUSE_MS);
      else this.panel.webview.html = html; // VS Code ignores a page that has not changed.
    }, delay);
    this.pending = refresh;
  }

  /** Gives nothing if the document was edited before the answer came. */
  private async fetchPage(): Promise<string | undefined> {
    const client = await this.server.client();
    if (!client?.isRunning()) return notice("The shaderlayout server is not running.");
    try {
      // The server draws only open documents, and this one's tab may have been closed.
      const document = await vscode.workspace.openTextDocument(this.uri);
      const textDocument = client.code2ProtocolConverter.asTextDocumentIdentifier(document);
      const page = await client.sendRequest<{ html: string } | null>("shaderlayout/byteMap", {
        textDocument,
      });
      return page ? forWebview(page.html) : notice("This document holds no shader.");
    } catch (error) {
      if (error instanceof ResponseError && error.code === LSPErrorCodes.ContentModified) return;
      client.error("The byte map failed.", error, false);
      return notice("There is no byte map. The Output view has the reason, under shaderlayout.");
    }
  }
}
