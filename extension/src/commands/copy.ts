// "Copy for agent": the text that the tool would give a model, on the clipboard.
import * as vscode from "vscode";
import type { Arguments, Result } from "../server/tools";
import type { Services } from "../services";
import { counted } from "../text";
import { activeEditor, item, tell, waitFor } from "./asking";
import { describeReading } from "./copied";
import { NO_FILE_MATCHES } from "./find";

/** A symbol is copied whole. The message says what it costs. */
const SYMBOL_BUDGET = 1_000_000;

interface Reading {
  input: Arguments<"project_read">;
  answer: Result<"project_read">;
}

/** On a use of a name, its declaration. Anywhere else, the symbol around the cursor. */
export async function copySymbol(services: Services): Promise<void> {
  const { document, selection } = activeEditor();
  const root = services.project.root(document.uri);
  const readings = await waitFor("Finding the symbol", async (token) => {
    const found = await services.server.definitions(document.uri, selection.active, token);
    if (found.length) return Promise.all(found.map((target) => declarationAt(services, root, target, token)));
    return [
      await preview(services, { root, path: place(document.uri, selection.active), budget: SYMBOL_BUDGET }, token),
    ];
  });
  // Overloads are several declarations, and one answer.
  const distinct = [...new Map(readings.map((reading) => [reading.answer.text, reading])).values()];
  const items = distinct.map(({ input, answer }) => ({ ...item("file", describeReading(input, answer) ?? ""), input }));
  const chosen =
    items.length > 1 ? await vscode.window.showQuickPick(items, { title: "Which declaration?" }) : items[0];
  if (chosen) await copyReading(services, chosen.input);
}

export async function copyOutline(services: Services): Promise<void> {
  const { uri } = activeEditor().document;
  await copyReading(services, { root: services.project.root(uri), path: uri.fsPath });
}

export async function copyMap({ server, project }: Services): Promise<void> {
  const root = project.root();
  const prompt = "Describe the task in plain words, or leave this empty for an overview.";
  const query = (await vscode.window.showInputBox({ title: "Copy a Map for an Agent", prompt }))?.trim();
  if (query === undefined) return;
  const answer = await waitFor("Ranking files", (token) => server.call("project_map", { root, query }, token));
  if (answer.files.length) await copy(query ? "the map for the task" : "the overview", answer);
  else tell(`Nothing was copied. ${query ? NO_FILE_MATCHES : "The folder has no source files."}`);
}

export async function copyChange({ server, project }: Services): Promise<void> {
  const input = { root: project.root(), revision: project.revision };
  const { text, totals } = await waitFor("Reviewing", (token) => server.call("project_diff", input, token));
  if (!totals.files) {
    tell("Nothing was copied: there is no change.");
    return;
  }
  await vscode.env.clipboard.writeText(text);
  tell(`Copied what the change to ${counted(totals.files, "file")} affects.`);
}

async function declarationAt(
  services: Services,
  root: string,
  { uri, range }: vscode.Location,
  token: vscode.CancellationToken,
): Promise<Reading> {
  if (vscode.workspace.getWorkspaceFolder(uri)) root = services.project.root(uri);
  const isModule = range.end.line === 0 && range.end.character === 0;
  if (isModule) return preview(services, { root, path: uri.fsPath }, token);
  const input = { root, path: place(uri, range.start), budget: SYMBOL_BUDGET };
  const name = (await vscode.workspace.openTextDocument(uri)).getText(range);
  const onLine = await preview(services, input, token);
  if (!name || `.${onLine.answer.parts[0]?.name ?? ""}`.endsWith(`.${name}`)) return onLine;
  // The line declares another name first. Or this one is a local, which is no symbol, and gives the one around it.
  const named = await preview(services, { ...input, symbol: [name] }, token);
  const line = range.start.line + 1;
  return named.answer.parts.some((part) => part.line <= line && line <= part.endLine) ? named : onLine;
}

function place(uri: vscode.Uri, { line }: vscode.Position): string {
  return `${uri.fsPath}:${line + 1}`;
}

async function preview(
  { server }: Services,
  input: Reading["input"],
  token: vscode.CancellationToken,
): Promise<Reading> {
  return { input, answer: await server.look("project_read", input, token) };
}

async function copyReading({ server }: Services, input: Reading["input"]): Promise<void> {
  const answer = await waitFor("Reading", (token) => server.call("project_read", input, token));
  const what = describeReading(input, answer);
  if (what) await copy(what, answer);
  else tell(`Nothing was copied: ${answer.text}`);
}

async function copy(what: string, { text, tokens }: { text: string; tokens: number }): Promise<void> {
  await vscode.env.clipboard.writeText(text);
  tell(`Copied ${what}: about ${counted(tokens, "token")}.`);
}
