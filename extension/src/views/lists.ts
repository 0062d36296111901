// The side bar's trees: the current file's imports, the hotspots and the orphans.
import { posix } from "node:path";
import * as vscode from "vscode";
import { openCommand, type Place, uriOf } from "../project";
import type { Edges, RankedFiles } from "../server/tools";
import type { Services } from "../services";
import { grouped, times, withoutCalls } from "../text";
import { type Neighbour, neighbours } from "./edges";
import { ListView, type Row } from "./listView";

const NOTHING = { hotspots: "No file imports another.", orphans: "No file is a confirmed orphan." };

export function registerLists(services: Services): vscode.Disposable[] {
  const imports = importsView(services);
  const views = [imports, rankedView(services, "hotspots"), rankedView(services, "orphans")];
  return [
    ...views,
    services.project.onMove(() => imports.refresh()),
    services.project.onChange(() => Promise.all(views.map((view) => view.refresh()))),
  ];
}

function importsView({ server, project }: Services): ListView {
  return new ListView("ctxe.imports", async (view, limit, token) => {
    const { file } = project;
    if (!file) return { rows: [], message: "Open a file to see its importers and imports." };
    if (!vscode.workspace.getWorkspaceFolder(file)) return { rows: [], message: "This file is outside the workspace." };
    const root = project.root();
    const group = async (direction: "in" | "out", label: string): Promise<Row> => {
      const input = { root, file: file.fsPath, direction, limit };
      const answer = (await server.look("project_imports", input, token)) as Edges;
      const rows = neighbours(root, direction, answer.edges).map(neighbourRow);
      const rest = view.rest(answer);
      const { Expanded, None } = vscode.TreeItemCollapsibleState;
      return {
        // The editor remembers a row's folding by its id, and takes one that was empty for folded.
        id: `${direction} ${rows.length ? "filled" : "empty"}`,
        label,
        description: `${grouped(rows.length)}${rest.length ? "+" : ""}`,
        tooltip: withoutCalls(answer.text),
        collapsibleState: rows.length ? Expanded : None,
        children: [...rows, ...rest],
      };
    };
    const rows = await Promise.all([group("in", "Imported by"), group("out", "Imports")]);
    return { rows, description: posix.basename(file.path) };
  });
}

function rankedView({ server, project }: Services, direction: "hotspots" | "orphans"): ListView {
  return new ListView(`ctxe.${direction}`, async (view, limit, token) => {
    const root = project.root();
    const answer = (await server.look("project_imports", { root, direction, limit }, token)) as RankedFiles;
    const rows = answer.items.map(({ file, indegree }) =>
      fileRow({ root, file }, direction === "hotspots" ? `imported ${times(indegree)}` : ""),
    );
    const message = [...(rows.length ? [] : [NOTHING[direction]]), ...answer.caveats].join(" ") || undefined;
    return { rows: [...rows, ...view.rest(answer)], message };
  });
}

function neighbourRow({ name, remark, statement, place }: Neighbour): Row {
  if (!remark) return fileRow(place, "", `${name}\n${statement}`);
  const iconPath = new vscode.ThemeIcon(remark === "external" ? "package" : "question");
  return { label: name, description: remark, tooltip: statement, iconPath, command: openCommand(place) };
}

function fileRow(place: Place, remark: string, tooltip = place.file): Row {
  const { dir, base } = posix.parse(place.file);
  return {
    label: base,
    description: [remark, dir].filter(Boolean).join(" · "),
    tooltip,
    resourceUri: uriOf(place),
    iconPath: vscode.ThemeIcon.File,
    command: openCommand(place),
  };
}
