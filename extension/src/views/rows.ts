// Rows that the trees share.
import { posix } from "node:path";
import * as vscode from "vscode";
import { openCommand, type Place, uriOf } from "../project";
import type { Row } from "./listView";

export function fileRow(place: Place, remark: string, tooltip = [place.file, remark].join("\n").trim()): Row {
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

/** An open heading. */
export function groupRow(label: string, description: string, children: Row[]): Row {
  const { Expanded, None } = vscode.TreeItemCollapsibleState;
  return {
    // The editor remembers a row's folding by its id, and takes one that was empty for folded.
    id: `${label} ${children.length ? "filled" : "empty"}`,
    label,
    description,
    collapsibleState: children.length ? Expanded : None,
    children,
  };
}

const KIND_ICONS: Record<string, string> = {
  trait: "interface",
  type: "type-parameter",
  macro: "constant",
  heading: "string",
};

export function iconOfKind(kind: string): string {
  return `symbol-${KIND_ICONS[kind] ?? kind}`;
}
