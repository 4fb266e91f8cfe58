// Finding, starting and restarting `shaderlayout lsp`.

import { execFile } from "node:child_process";
import { homedir } from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { ALL_DOCUMENTS } from "./files";

export class Server {
  private readonly log = vscode.window.createOutputChannel("shaderlayout", { log: true });
  private readonly restarted = new vscode.EventEmitter<void>();
  readonly onDidRestart = this.restarted.event;

  // Each restart waits for the one before it, so that only one server ever runs.
  private latest: Promise<LanguageClient | undefined> | undefined;

  // `cwd` must be outside the workspace, since Windows looks there first for a program.
  constructor(private readonly cwd: string) {}

  /** Starts the server on first use. There is no client if that failed. */
  client(): Promise<LanguageClient | undefined> {
    return (this.latest ??= this.launch());
  }

  async restart(): Promise<void> {
    await (this.latest = this.stop().then(() => this.launch()));
    this.restarted.fire();
  }

  async restartIfStarted(): Promise<void> {
    if (this.latest) await this.restart();
  }

  async stop(): Promise<void> {
    const client = await this.latest;
    await client?.dispose().catch((error) => this.log.warn(String(error)));
  }

  private async launch(): Promise<LanguageClient | undefined> {
    const options = { cwd: this.cwd };
    let command: string;
    try {
      command = configuredProgram();
      // The client would retry a missing or outdated program, and report only a closed pipe.
      await promisify(execFile)(command, ["lsp", "--help"], { ...options, windowsHide: true });
    } catch (error) {
      void this.explain(error as NodeJS.ErrnoException);
      return undefined;
    }
    const client = new LanguageClient(
      "shaderlayout",
      { command, args: ["lsp"], options },
      {
        documentSelector: ALL_DOCUMENTS,
        outputChannel: this.log,
        synchronize: { configurationSection: "shaderlayout" },
      },
    );
    // The client reports its own failures.
    return client.start().then(() => client, () => undefined);
  }

  private async explain(error: NodeJS.ErrnoException): Promise<void> {
    this.log.error(error.message);
    const install =
      "run 'pip install' on a clone of its repository or on its git URL.";
    let message = `The shaderlayout server did not start: ${error.message}`;
    if (error.code === "ENOENT") {
      message =
        `The program '${error.path}' was not found. To install shaderlayout, ${install} ` +
        "It needs Python 3.10 or later. If it is already installed, set its path.";
    } else if (typeof error.code === "number") {
      message =
        "'shaderlayout lsp' failed; the program may be too old to have that command. " +
        `To update it, ${install}`;
    }
    const choice = await vscode.window.showErrorMessage(message, "Set Path", "Retry", "Show Log");
    if (choice === "Retry") await this.restart();
    if (choice === "Show Log") this.log.show();
    if (choice === "Set Path") {
      // The path belongs to the machine, so a remote window has it among its remote settings.
      const open = vscode.env.remoteName ? "openRemoteSettings" : "openSettings";
      await vscode.commands.executeCommand(`workbench.action.${open}`, { query: "shaderlayout.path" });
    }
  }
}

/** A bare name or an absolute path. No shell sees it, and Windows adds `.exe` where needed. */
function configuredProgram(): string {
  const setting = vscode.workspace.getConfiguration("shaderlayout").get<string>("path");
  const program = (setting || "shaderlayout").replace(/^~(?=[/\\])/, homedir);
  if (path.isAbsolute(program) || path.basename(program) === program) return program;
  const folder = vscode.workspace.workspaceFolders?.[0];
  if (!folder || !vscode.workspace.isTrusted) {
    throw new Error(`the path '${program}' is relative, which needs an open, trusted folder.`);
  }
  return path.resolve(folder.uri.fsPath, program);
}
