// Ways to ask the user, and to wait, that the commands share.
import * as vscode from "vscode";
import { open, type Place } from "../project";
import { withoutIcons, withoutLinks } from "../text";
import { iconOfKind } from "../views/rows";

export type PlaceItem = vscode.QuickPickItem & { place?: Place };

/** An item whose words come from the tree, and are shown as they are. */
export function item(icon: string, label: string, description = "", detail = ""): vscode.QuickPickItem {
  return {
    iconPath: new vscode.ThemeIcon(icon),
    label: withoutIcons(label),
    description: withoutIcons(description),
    detail: withoutIcons(detail) || undefined,
  };
}

export function symbolItem(
  root: string,
  file: string,
  symbol: { name: string; container?: string; kind: string; line: number; context?: string },
): PlaceItem {
  const { name, container, kind, line, context } = symbol;
  const label = container ? `${container}.${name}` : name;
  return {
    ...item(iconOfKind(kind), label, `${file}:${line}`, context),
    place: { root, file, line },
  };
}

export async function pickPlace(title: string, items: PlaceItem[]): Promise<void> {
  const picked = await vscode.window.showQuickPick(items, { title, matchOnDescription: true });
  if (picked?.place) await open(picked.place);
}

/** As `showQuickPick`, with one item in focus from the start. */
export function pickFrom<T extends vscode.QuickPickItem>(title: string, placeholder: string, items: T[], active?: T) {
  const list = vscode.window.createQuickPick<T>();
  Object.assign(list, { title, placeholder, items, matchOnDescription: true }, active && { activeItems: [active] });
  return new Promise<T | undefined>((resolve) => {
    list.onDidAccept(() => {
      resolve(list.selectedItems[0]);
      list.hide();
    });
    list.onDidHide(() => {
      resolve(undefined);
      list.dispose();
    });
    list.show();
  });
}

/** A dialog, since the files that are worth slicing are too large to open first, and often ignored. */
export async function pickFile(title: string): Promise<vscode.Uri | undefined> {
  const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
  const shown = input instanceof vscode.TabInputText && input.uri.scheme === "file" ? input.uri : undefined;
  const defaultUri = shown ?? vscode.workspace.workspaceFolders?.[0]?.uri;
  return (await vscode.window.showOpenDialog({ title, defaultUri }))?.[0];
}

export function tell(message: string): void {
  void vscode.window.showInformationMessage(withoutLinks(message));
}

export function activeEditor(): vscode.TextEditor {
  const editor = vscode.window.activeTextEditor;
  if (editor?.document.uri.scheme !== "file") throw new Error("Open a file of the project first.");
  return editor;
}

const PATIENCE_MS = 500;

/** A request may have to wait for the first index. One that lasts shows a notification that can cancel it. */
export async function waitFor<T>(title: string, request: (token: vscode.CancellationToken) => Promise<T>): Promise<T> {
  const source = new vscode.CancellationTokenSource();
  const cancelled = new Promise<never>((_, reject) => {
    source.token.onCancellationRequested(() => reject(new vscode.CancellationError()));
  });
  const answer = Promise.race([request(source.token), cancelled]);
  const timer = setTimeout(() => {
    const options = { title: `ctxe: ${title}`, location: vscode.ProgressLocation.Notification, cancellable: true };
    void vscode.window.withProgress(options, (_, token) => {
      token.onCancellationRequested(() => source.cancel());
      return Promise.allSettled([answer]);
    });
  }, PATIENCE_MS);
  try {
    return await answer;
  } finally {
    clearTimeout(timer);
  }
}
