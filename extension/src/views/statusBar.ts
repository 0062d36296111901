import * as vscode from "vscode";
import { Latest } from "../latest";
import type { Services } from "../services";
import { messageOf } from "../text";
import { type IndexState, statusText } from "./statusText";

export function registerStatusBar({ server, project }: Services): vscode.Disposable[] {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Left);
  item.name = "ctxe";
  item.command = "ctxe.showStatus";
  const latest = new Latest();
  let index: IndexState;

  function show(known: IndexState): void {
    index = known;
    const { icon, label, tooltip, severity } = statusText(server.state, server.indexing, index);
    item.text = `$(${icon}) ctxe: ${label}`;
    item.accessibilityInformation = { label: `ctxe: ${label}`, role: "button" };
    item.tooltip = tooltip;
    item.backgroundColor = severity && new vscode.ThemeColor(`statusBarItem.${severity}Background`);
    item.show();
  }

  function ask(): Promise<void> {
    return latest.run(
      async (token) => server.look("project_index_status", { root: project.root(), history: 1 }, token),
      show,
      (error) => show({ error: messageOf(error) }),
    );
  }

  return [
    item,
    server.onState(() => {
      show(undefined);
      void ask();
    }),
    server.onProgress(() => show(index)),
    project.onChange(ask),
  ];
}
