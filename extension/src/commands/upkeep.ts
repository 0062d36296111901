// Commands about the index and the server themselves.
import * as vscode from "vscode";
import { settingFor } from "../server/navigation";
import { navigationChoices } from "../server/server";
import type { Services } from "../services";
import { counted, messageOf, withoutCalls } from "../text";
import { item, waitFor } from "./asking";

export async function refreshIndex({ server, project }: Services): Promise<void> {
  const input = { root: project.root(), refresh: true };
  const status = await waitFor("Checking every file", (token) => server.look("project_index_status", input, token));
  project.changed();
  const totals = [counted(status.files, "file"), counted(status.symbols, "symbol"), counted(status.imports, "import")];
  void vscode.window.showInformationMessage(`The index is up to date: ${totals.join(", ")}.`);
}

/** The status bar item's menu. It opens at once, also while the server is busy or stuck. */
export function showStatus({ server, project, outage }: Services): void {
  if (outage.show()) return;
  const list = vscode.window.createQuickPick<vscode.QuickPickItem & { command?: string }>();
  const source = new vscode.CancellationTokenSource();
  const actions = [
    { ...item("refresh", "Refresh the index"), command: "ctxe.refreshIndex" },
    { ...item("settings", "Choose languages for navigation"), command: "ctxe.chooseLanguages" },
    { ...item("debug-restart", "Restart the server"), command: "ctxe.restartServer" },
    { ...item("output", "Show the log"), command: "ctxe.showLog" },
  ];
  const describe = (text: string) => {
    const separator = { label: "index", kind: vscode.QuickPickItemKind.Separator };
    list.items = [
      ...actions,
      separator,
      ...withoutCalls(text)
        .split("\n")
        .map((line) => item("blank", line)),
    ];
    list.busy = false;
  };
  Object.assign(list, { title: "ctxe", items: actions, busy: true });
  list.onDidAccept(() => {
    const command = list.selectedItems[0]?.command;
    list.hide();
    if (command) void vscode.commands.executeCommand(command);
  });
  list.onDidHide(() => {
    source.cancel();
    list.dispose();
  });
  list.show();
  server.look("project_index_status", { root: project.folder?.uri.fsPath }, source.token).then(
    ({ text }) => describe(text),
    (error: unknown) => describe(messageOf(error)),
  );
}

export async function chooseLanguages(): Promise<void> {
  const items = navigationChoices().map((choice) => ({
    label: choice.language.label,
    description: [choice.setting, choice.rival && `also served by ${choice.rival}`].filter(Boolean).join(" · "),
    picked: choice.on,
    choice,
  }));
  const title = "Languages in which ctxe answers definitions, references, hovers and symbols";
  const picked = await vscode.window.showQuickPick(items, { title, canPickMany: true });
  if (!picked) return;
  for (const { choice } of items.filter((entry) => entry.picked !== picked.includes(entry))) {
    const configuration = vscode.workspace.getConfiguration("ctxe.navigation");
    const { name } = choice.language;
    const { globalValue = "auto", workspaceValue } = configuration.inspect(name) ?? {};
    // A workspace's value would hide a change to the user's.
    const inWorkspace = workspaceValue !== undefined;
    const value = settingFor(choice, !choice.on);
    await configuration.update(name, value === (inWorkspace ? globalValue : "auto") ? undefined : value, !inWorkspace);
  }
}
