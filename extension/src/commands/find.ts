// Commands that end in a list of places.
import { posix } from "node:path";
import * as vscode from "vscode";
import { Latest } from "../latest";
import { open } from "../project";
import type { Edges } from "../server/tools";
import type { Services } from "../services";
import { counted, grouped, messageOf, withoutCalls } from "../text";
import { neighbours } from "../views/edges";
import { activeEditor, item, pickPlace, type PlaceItem, symbolItem, tell, waitFor } from "./asking";

export const NO_FILE_MATCHES = "No file matches these words. Try others.";
const FIND_TITLE = "Find Symbol";
/** The editor filters these lists itself, so it needs them whole. */
const ALL_EDGES = 100_000;

export function findSymbol({ server, project }: Services): void {
  const root = project.root();
  const latest = new Latest();
  // Without `sortByLabel`, which the editor honours but has not yet published, it would undo the server's ranking.
  const list = Object.assign(vscode.window.createQuickPick<PlaceItem>(), { sortByLabel: false });
  list.placeholder = "Part of a name, or Class.method";

  function show(items: PlaceItem[], count = ""): void {
    list.items = items.map((entry) => ({ ...entry, alwaysShow: true }));
    list.title = count ? `${FIND_TITLE}: ${count}` : FIND_TITLE;
    list.busy = false;
  }

  async function search(name: string): Promise<void> {
    if (!name) {
      latest.cancel();
      show([]);
      return;
    }
    list.busy = true;
    await latest.run(
      (token) => server.look("project_symbols_find", { root, name }, token),
      ({ hits, total, text }) => {
        const items = hits.map((hit) => symbolItem(root, hit.file, hit));
        const matches = counted(total, "match", "matches");
        if (total) show(items, hits.length < total ? `the best ${grouped(hits.length)} of ${matches}` : matches);
        else show([item("info", withoutCalls(text))]);
      },
      (error) => show([item("error", messageOf(error))]),
    );
  }

  let searching = Promise.resolve();
  list.onDidChangeValue((value) => (searching = search(value.trim())));
  list.onDidAccept(async () => {
    // Enter may come before the answer to the last letter, and must not open a hit for fewer letters.
    const early = list.busy;
    await searching;
    const place = (early ? list.items : list.selectedItems)[0]?.place;
    if (!place) return;
    list.hide();
    await open(place);
  });
  list.onDidHide(() => {
    latest.cancel();
    list.dispose();
  });
  show([]);
  list.show();
}

export async function showEdges({ server, project }: Services, direction: "in" | "out", given?: vscode.Uri) {
  const file = given ?? activeEditor().document.uri;
  const root = project.root(file);
  const input = { root, file: file.fsPath, direction, limit: ALL_EDGES };
  const answer = (await waitFor("Following imports", (token) => server.look("project_imports", input, token))) as Edges;
  const items = neighbours(root, direction, answer.edges).map(({ name, remark, statement, place }) => ({
    ...item(remark ? "package" : "file", name, remark, statement),
    place,
  }));
  const name = posix.basename(file.path);
  if (items.length) await pickPlace(direction === "in" ? `Importers of ${name}` : `Imports of ${name}`, items);
  else tell(withoutCalls(answer.text));
}

export async function whereToLook({ server, project }: Services): Promise<void> {
  const root = project.root();
  const title = "Where to Look";
  const query = await vscode.window.showInputBox({ title, prompt: "Describe the task or the bug in plain words." });
  if (!query?.trim()) return;
  const { files } = await waitFor("Ranking files", (token) => server.look("project_map", { root, query }, token));
  const items = files.flatMap(({ file, symbols }): PlaceItem[] => [
    { label: "", kind: vscode.QuickPickItemKind.Separator },
    { ...item("file", file), place: { root, file } },
    ...symbols.map((symbol) => symbolItem(root, file, symbol)),
  ]);
  if (items.length) await pickPlace(`${title}: best first`, items);
  else tell(NO_FILE_MATCHES);
}
