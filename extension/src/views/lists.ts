// The side bar's trees: the current file's imports, the hotspots and the orphans.
import { posix } from "node:path";
import * as vscode from "vscode";
import { openCommand } from "../project";
import type { Edges, RankedFiles } from "../server/tools";
import type { Services } from "../services";
import { grouped, messageOf, times, withoutCalls } from "../text";
import { type Neighbour, neighbours } from "./edges";
import { ListView, type Row } from "./listView";
import { fileRow, groupRow } from "./rows";

const NOT_INDEXED = "This file is not part of the project: it is ignored, or lies outside the workspace.";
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
    if (!vscode.workspace.getWorkspaceFolder(file)) return { rows: [], message: NOT_INDEXED };
    const root = project.root();
    const group = async (direction: "in" | "out", label: string): Promise<Row> => {
      const input = { root, file: file.fsPath, direction, limit };
      const answer = (await server.look("project_imports", input, token)) as Edges;
      const rows = neighbours(root, direction, answer.edges).map(neighbourRow);
      const rest = view.rest(answer);
      const count = `${grouped(rows.length)}${rest.length ? "+" : ""}`;
      return { ...groupRow(label, count, [...rows, ...rest]), tooltip: withoutCalls(answer.text) };
    };
    try {
      const rows = await Promise.all([group("in", "Imported by"), group("out", "Imports")]);
      return { rows, description: posix.basename(file.path) };
    } catch (error) {
      if (messageOf(error).includes("so it is not indexed")) return { rows: [], message: NOT_INDEXED };
      throw error;
    }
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
