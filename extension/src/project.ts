// What the user is looking at, and when the answers about it may have changed.
import { resolve } from "node:path";
import * as vscode from "vscode";
import { holds, LANGUAGES } from "./server/navigation";

const SETTLE_MS = 400;
/** Besides source, these decide which files are indexed and where imports lead. */
const CONFIGURATION = /(\.(json|toml|cfg|mod|work)|ignore)$/;

export class Project implements vscode.Disposable {
  /** The file last edited. It stays while a panel or a slice has the focus, until its editor is closed. */
  file: vscode.Uri | undefined;
  /** What the change is measured against; without one, `HEAD`. */
  revision: string | undefined;
  private readonly moves = new vscode.EventEmitter<void>();
  readonly onMove = this.moves.event;
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onChange = this.changes.event;
  private settling: NodeJS.Timeout | undefined;
  private readonly listeners: vscode.Disposable;

  constructor() {
    const watcher = vscode.workspace.createFileSystemWatcher("**/*");
    const written = ({ scheme, path }: vscode.Uri) => {
      if (scheme === "file" && (holds(LANGUAGES, path) || CONFIGURATION.test(path))) this.changed();
    };
    this.listeners = vscode.Disposable.from(
      watcher,
      watcher.onDidCreate(() => this.changed()),
      watcher.onDidDelete(() => this.changed()),
      watcher.onDidChange(written),
      vscode.workspace.onDidChangeTextDocument(({ document }) => written(document.uri)),
      vscode.workspace.onDidSaveTextDocument(() => this.changed()),
      vscode.workspace.onDidCloseTextDocument((document) => written(document.uri)),
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.changed()),
      vscode.workspace.onDidChangeConfiguration((change) => {
        if (change.affectsConfiguration("ctxe")) this.changed();
      }),
      vscode.window.onDidChangeActiveTextEditor(() => this.follow()),
      vscode.window.tabGroups.onDidChangeTabs(() => this.follow()),
    );
    this.follow();
  }

  /** The workspace folder of the current file, else the first. */
  get folder(): vscode.WorkspaceFolder | undefined {
    return (this.file && vscode.workspace.getWorkspaceFolder(this.file)) ?? vscode.workspace.workspaceFolders?.[0];
  }

  /** The path of the folder that holds a file, else of the current one, as the tools' `root`. */
  root(file?: vscode.Uri): string {
    const folder = (file && vscode.workspace.getWorkspaceFolder(file)) ?? this.folder;
    if (!folder) throw new Error("Open a folder first.");
    return folder.uri.fsPath;
  }

  changed(): void {
    clearTimeout(this.settling);
    this.settling = setTimeout(() => this.changes.fire(), SETTLE_MS);
  }

  dispose(): void {
    clearTimeout(this.settling);
    this.listeners.dispose();
  }

  private follow(): void {
    const active = vscode.window.activeTextEditor?.document.uri;
    const file = active?.scheme === "file" ? active : this.file && isOpen(this.file) ? this.file : undefined;
    if (file?.fsPath === this.file?.fsPath) return;
    const folder = this.folder;
    this.file = file;
    this.moves.fire();
    if (this.folder?.index !== folder?.index) this.changed();
  }
}

function isOpen(file: vscode.Uri): boolean {
  return vscode.window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .some(({ input }) => input instanceof vscode.TabInputText && input.uri.fsPath === file.fsPath);
}

/** Where an answer points. Lines count from 1. An installed package's file has an absolute path. */
export interface Place {
  root: string;
  file: string;
  line?: number;
}

export function uriOf({ root, file }: Place): vscode.Uri {
  return vscode.Uri.file(resolve(root, file));
}

export function openCommand(place: Place): Required<Omit<vscode.Command, "tooltip">> {
  const selection = place.line === undefined ? undefined : new vscode.Range(place.line - 1, 0, place.line - 1, 0);
  return { title: "Open", command: "vscode.open", arguments: [uriOf(place), { selection }] };
}

export async function open(place: Place): Promise<void> {
  const { command, arguments: values } = openCommand(place);
  await vscode.commands.executeCommand(command, ...(values as unknown[]));
}
