// The tree under Source Control: what the current change broke, consists of and affects, and which tests to run.
import * as vscode from "vscode";
import { openCommand } from "../project";
import type { Result } from "../server/tools";
import type { Services } from "../services";
import { grouped } from "../text";
import { ListView, type Row } from "./listView";
import { fileRow, groupRow, iconOfKind } from "./rows";

type Diff = Result<"project_diff">;

const CHANGES = { added: "added", removed: "removed", moved: "moved", signature: "new signature", body: "new body" };

export function registerChange({ server, project }: Services): vscode.Disposable[] {
  const change = new ListView("ctxe.change", async (view, limit, token) => {
    const { revision } = project;
    const root = project.root();
    const diff = await server.look("project_diff", { root, revision, limit }, token);
    const { totals } = diff;
    const group = (label: string, total: number, rows: Row[], rest = view.rest({ total, returned: rows.length })) =>
      total ? [groupRow(label, grouped(total), [...rows, ...rest])] : [];
    const moreChanged = [
      ...view.rest({ total: totals.changed, returned: diff.changed.length }),
      ...view.rest({ total: totals.files, returned: diff.files.length }),
    ];
    const rows = [
      ...group(
        "Broken",
        totals.broken,
        diff.broken.map((use) => useRow(root, use)),
      ),
      ...group("Changed", totals.files, changedRows(root, diff), moreChanged.slice(0, 1)),
      ...group(
        "Untouched uses",
        totals.callers,
        diff.callers.map((use) => useRow(root, use)),
      ),
      ...group(
        "Tests to run",
        diff.tests.length,
        diff.tests.map(({ file, reason }) => fileRow({ root, file }, reason)),
      ),
    ];
    const message = [...(totals.files ? [] : ["No change."]), ...diff.caveats].join("\n") || undefined;
    return { rows, message, description: revision ?? "against HEAD" };
  });
  return [change, project.onChange(() => change.refresh())];
}

function changedRows(root: string, { files, changed }: Diff): Row[] {
  return files.map(({ file, change, oldFile, folded }) => {
    const own = changed.filter((symbol) => symbol.file === file || symbol.file === oldFile);
    const children = own.map(({ name, container, kind, line, change: how }) => ({
      label: container ? `${container}.${name}` : name,
      description: CHANGES[how],
      iconPath: new vscode.ThemeIcon(iconOfKind(kind)),
      // A removed symbol's line is the old file's.
      command:
        change === "removed" ? undefined : openCommand({ root, file, line: how === "removed" ? undefined : line }),
    }));
    const row = fileRow({ root, file }, [change !== "modified" && change, folded].filter(Boolean).join(", "));
    const { id, collapsibleState } = groupRow(`file ${file}`, "", children);
    return { ...row, id, collapsibleState, children, command: change === "removed" ? undefined : row.command };
  });
}

function useRow(root: string, use: Diff["callers"][number]): Row {
  const { file, line, container, context, certain, symbol, via } = use;
  const relation = use.implements ? "implements" : certain ? "uses" : "may use";
  const where = `${file}:${line}${container ? ` in ${container}` : ""}`;
  return {
    label: context,
    description: where,
    tooltip: `${where} ${relation} ${symbol}${via ? `, through ${via}` : ""}`,
    iconPath: new vscode.ThemeIcon(certain ? "references" : "question"),
    command: openCommand({ root, file, line }),
  };
}
