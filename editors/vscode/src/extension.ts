// The extension's entry point. It is active in every window, since a shader may have no language
// id to wait for, but it starts the server only where there are shaders.

import * as vscode from "vscode";
import { ByteMap } from "./byteMap";
import { needsServer, SHADER_SUFFIXES, workspaceNeedsServer } from "./files";
import { Server } from "./server";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const server = (running = new Server(context.extensionPath));
  const startIfNeeded = async () => {
    if (await workspaceNeedsServer()) await server.client();
  };
  const showByteMap = (uri = vscode.window.activeTextEditor?.document.uri) => {
    if (uri) ByteMap.show(server, uri);
    else void vscode.window.showInformationMessage("Open a shader to see its byte map.");
  };
  context.subscriptions.push(
    vscode.commands.registerCommand("shaderlayout.showByteMap", showByteMap),
    vscode.commands.registerCommand("shaderlayout.restart", () => server.restart()),
    vscode.workspace.onDidOpenTextDocument((document) => {
      if (needsServer(document)) void server.client();
    }),
    vscode.workspace.onDidChangeWorkspaceFolders(startIfNeeded),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("shaderlayout.path")) void server.restartIfStarted();
    }),
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.restartIfStarted()),
  );
  const suffixes = SHADER_SUFFIXES.map((suffix) => `.${suffix}`);
  void vscode.commands.executeCommand("setContext", "shaderlayout.shaderSuffixes", suffixes);
  void startIfNeeded();
}

export const deactivate = () => running?.stop();
