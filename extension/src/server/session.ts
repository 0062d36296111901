// One run of `ctxe lsp`, and the language client that talks to it.
import type { ChildProcess } from "node:child_process";
import { randomUUID } from "node:crypto";
import { dirname } from "node:path";
import spawn from "cross-spawn";
import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import { withoutLinks } from "../text";
import { holds, type Language, LANGUAGES, selectorOf } from "./navigation";
import type { Settings } from "./settings";
import type { Process } from "./supervisor";

export type Progress = lsp.WorkDoneProgressBegin | lsp.WorkDoneProgressReport | lsp.WorkDoneProgressEnd;

export interface Plan {
  program: string;
  settings: Settings;
  navigated: Language[];
}

const STDERR_KEPT = 400;

/** Logs its errors without a pop-up: the supervisor says what a user needs to know. */
class QuietClient extends lsp.LanguageClient {
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

export class Session implements Process {
  readonly client: lsp.LanguageClient;
  readonly ready: Promise<void>;
  readonly ended: Promise<string>;
  private readonly child: ChildProcess;

  constructor(
    readonly plan: Plan,
    log: vscode.LogOutputChannel,
    onProgress: (token: lsp.ProgressToken, progress: Progress) => void,
  ) {
    // Not in the workspace: there, a version manager's shim would let the workspace's files pick the program.
    this.child = spawn(plan.program, ["lsp"], { cwd: dirname(plan.program), windowsHide: true });
    this.ended = causeOfEnd(this.child);
    this.client = new QuietClient("ctxe", "ctxe", () => Promise.resolve(this.child), {
      documentSelector: selectorOf(plan.navigated),
      initializationOptions: plan.settings,
      outputChannel: log,
      initializationFailedHandler: () => false,
      errorHandler: {
        error: () => ({ action: lsp.ErrorAction.Continue, handled: true }),
        closed: () => ({ action: lsp.CloseAction.DoNotRestart, handled: true, message: "The server has stopped." }),
      },
      middleware: {
        handleWorkDoneProgress: (token, progress, next) => {
          onProgress(token, progress);
          // The status bar item stands in for the client's own display, which only needs to forget the token.
          if (progress.kind === "end") next(token, progress);
        },
        handleDiagnostics: (uri, diagnostics, next) => next(uri, holds(plan.navigated, uri.path) ? diagnostics : []),
        provideWorkspaceSymbols: async (query, token, next) =>
          (await next(query, token))?.filter(({ location }) => holds(plan.navigated, location.uri.path)),
      },
    });
    this.client.onNotification(lsp.ShowMessageNotification.type, ({ message }) => {
      void vscode.window.showWarningMessage(withoutLinks(message));
    });
    this.ready = new Promise((resolve) => {
      this.connect().then(resolve, () => this.child.kill());
    });
  }

  async stop(): Promise<void> {
    // The client refuses to stop a server that is still starting, and gives up on one that does not answer.
    await this.client.stop().catch(() => this.child.kill());
  }

  private async connect(): Promise<void> {
    await this.client.start();
    this.shareOtherDocuments();
  }

  /**
   * The tools need the unsaved text of languages that another extension navigates, too. These stay out of the
   * client's selector: the editor asks just one provider for a hierarchy, so a mute one would hide the other's.
   */
  private shareOtherDocuments(): void {
    const documentSelector = selectorOf(LANGUAGES.filter((language) => !this.plan.navigated.includes(language)));
    const registerOptions = { documentSelector, syncKind: lsp.TextDocumentSyncKind.Incremental } as const;
    for (const feature of [
      this.client.getFeature(lsp.DidOpenTextDocumentNotification.method),
      this.client.getFeature(lsp.DidChangeTextDocumentNotification.method),
      this.client.getFeature(lsp.DidSaveTextDocumentNotification.method),
      this.client.getFeature(lsp.DidCloseTextDocumentNotification.method),
    ]) {
      feature.register({ id: randomUUID(), registerOptions });
    }
  }
}

function causeOfEnd(child: ChildProcess): Promise<string> {
  let stderr = "";
  child.stderr?.on("data", (chunk) => (stderr = (stderr + String(chunk)).slice(-STDERR_KEPT)));
  return new Promise((resolve) => {
    child.on("error", (error) => resolve(error.message));
    child.on("exit", (code, signal) => {
      const lastLine = stderr.trim().split("\n").at(-1);
      resolve(signal ?? `exit status ${String(code)}${lastLine ? `: ${lastLine}` : "."}`);
    });
  });
}
