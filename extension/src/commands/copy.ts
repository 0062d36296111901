// "Copy for agent": the text that the tool would give a model, on the clipboard.
import * as vscode from "vscode";
import type { Services } from "../services";
import { counted, withoutLinks } from "../text";
import { activeEditor, item, waitFor } from "./asking";

/** On a use of a name, its declaration. Anywhere else, the symbol around the cursor. */
export async function copySymbol({ server, project }: Services): Promise<void> {
  const { document, selection } = activeEditor();
  const found = await waitFor("Finding the symbol", (token) =>
    server.definitions(document.uri, selection.active, token),
  );
  const target =
    found.length > 1 ? await pickDeclaration(found) : (found[0] ?? { uri: document.uri, range: selection });
  if (!target) return;
  const input = { root: project.root(target.uri), path: `${target.uri.fsPath}:${target.range.start.line + 1}` };
  const answer = await waitFor("Reading", (token) => server.call("project_read", input, token));
  await copy(answer.parts[0]?.name ?? "the lines at the cursor", answer);
}

export async function copyOutline({ server, project }: Services): Promise<void> {
  const { uri } = activeEditor().document;
  const input = { root: project.root(uri), path: uri.fsPath };
  const answer = await waitFor("Reading", (token) => server.call("project_read", input, token));
  await copy(`the outline of ${vscode.workspace.asRelativePath(uri)}`, answer);
}

export async function copyMap({ server, project }: Services): Promise<void> {
  const root = project.root();
  const prompt = "Describe the task in plain words, or leave this empty for an overview.";
  const query = await vscode.window.showInputBox({ title: "Copy a Map for an Agent", prompt });
  if (query === undefined) return;
  await copy("the map", await waitFor("Ranking files", (token) => server.call("project_map", { root, query }, token)));
}

async function pickDeclaration(locations: vscode.Location[]): Promise<vscode.Location | undefined> {
  const items = locations.map((location) => ({
    ...item("file", `${vscode.workspace.asRelativePath(location.uri)}:${location.range.start.line + 1}`),
    location,
  }));
  return (await vscode.window.showQuickPick(items, { title: "Which declaration?" }))?.location;
}

async function copy(what: string, { text, tokens }: { text: string; tokens: number }): Promise<void> {
  await vscode.env.clipboard.writeText(text);
  void vscode.window.showInformationMessage(withoutLinks(`Copied ${what}: about ${counted(tokens, "token")}.`));
}
