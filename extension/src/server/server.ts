// The server as the rest of the extension sees it: tools to call, and a state to show.
import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import { withoutCalls } from "../text";
import { type Choice, choices, type Language } from "./navigation";
import { findProgram } from "./program";
import { type Progress, Session } from "./session";
import { chosenSettings, type Settings, withdrawsAny } from "./settings";
import { type State, Supervisor } from "./supervisor";
import type { Arguments, Result, ToolName } from "./tools";

export interface Indexing {
  title?: string;
  message?: string;
  percentage?: number;
}

export class Server {
  readonly log = vscode.window.createOutputChannel("ctxe", { log: true });
  private readonly states = new vscode.EventEmitter<State>();
  readonly onState = this.states.event;
  private readonly progress = new vscode.EventEmitter<void>();
  readonly onProgress = this.progress.event;
  private readonly refreshes = new Map<lsp.ProgressToken, Indexing>();
  private readonly supervisor = new Supervisor(
    () => this.launch(),
    (state) => {
      if (state.kind !== "running") this.refreshes.clear();
      this.states.fire(state);
    },
  );
  private readonly listeners = vscode.Disposable.from(
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("ctxe.path")) this.start();
      else if (change.affectsConfiguration("ctxe")) this.reconfigure();
    }),
    vscode.extensions.onDidChange(() => this.reconfigure()),
  );

  get state(): State {
    return this.supervisor.state;
  }

  /** The long refresh that began first, of those that are running. */
  get indexing(): Indexing | undefined {
    return this.refreshes.values().next().value;
  }

  start(): void {
    this.supervisor.start();
  }

  async stop(): Promise<void> {
    this.listeners.dispose();
    await this.supervisor.stop();
  }

  /** A call whose answer goes to a model, and so counts in the savings. */
  call<T extends ToolName>(tool: T, input: Arguments<T>, token?: vscode.CancellationToken): Promise<Result<T>> {
    return this.request(`ctxe/${tool}`, input, token);
  }

  /** A call whose answer is only displayed, and saves no tokens. */
  async look<T extends ToolName>(tool: T, input: Arguments<T>, token?: vscode.CancellationToken): Promise<Result<T>> {
    try {
      return await this.request(`ctxe/${tool}`, { ...input, _meta: { display: true } }, token);
    } catch (error) {
      if (error instanceof lsp.ResponseError) error.message = withoutCalls(error.message);
      throw error;
    }
  }

  /** The server's own answer, whichever extension navigates the language. */
  async definitions(uri: vscode.Uri, at: vscode.Position, token: vscode.CancellationToken): Promise<vscode.Location[]> {
    const { client } = await this.supervisor.running();
    const params = { textDocument: { uri: uri.toString() }, position: client.code2ProtocolConverter.asPosition(at) };
    const answer = await client.sendRequest(lsp.DefinitionRequest.type, params, token);
    return [(await client.protocol2CodeConverter.asDefinitionResult(answer)) ?? []]
      .flat()
      .map((target) =>
        "targetUri" in target
          ? new vscode.Location(target.targetUri, target.targetSelectionRange ?? target.targetRange)
          : target,
      );
  }

  private async request<R>(method: string, params: object, token?: vscode.CancellationToken): Promise<R> {
    const { client } = await this.supervisor.running();
    return token ? client.sendRequest(method, params, token) : client.sendRequest(method, params);
  }

  private launch(): Session {
    const program = findProgram(configuration().inspect<string>("path")?.globalValue ?? "");
    this.log.info(`Starting ${program} lsp`);
    const plan = { program, settings: chosenSettings(configuration()), navigated: navigated() };
    return new Session(plan, this.log, (token, progress) => this.track(token, progress));
  }

  private track(token: lsp.ProgressToken, progress: Progress): void {
    if (progress.kind === "end") this.refreshes.delete(token);
    else this.refreshes.set(token, { ...this.refreshes.get(token), ...progress });
    this.progress.fire();
  }

  private reconfigure(): void {
    const session = this.supervisor.current;
    if (!session) return;
    const settings = chosenSettings(configuration());
    if (withdrawsAny(session.plan.settings, settings) || !isDeepStrictEqual(session.plan.navigated, navigated())) {
      this.start();
    } else {
      this.send(session, settings).catch((error: unknown) => this.log.error("Sending the settings failed", error));
    }
  }

  private async send(session: Session, ctxe: Settings): Promise<void> {
    await session.ready;
    await session.client.sendNotification(lsp.DidChangeConfigurationNotification.type, { settings: { ctxe } });
  }
}

export function navigationChoices(): Choice[] {
  return choices(
    (language) => configuration().get(`navigation.${language}`),
    (id) => vscode.extensions.getExtension(id) !== undefined,
  );
}

function navigated(): Language[] {
  return navigationChoices().flatMap(({ language, on }) => (on ? [language] : []));
}

function configuration(): vscode.WorkspaceConfiguration {
  return vscode.workspace.getConfiguration("ctxe");
}
