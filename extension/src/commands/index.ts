// The table of commands. The server owns the ids `ctxe.<tool>`, which are in snake case.
import * as vscode from "vscode";
import type { Services } from "../services";
import { messageOf, withoutLinks } from "../text";
import { openPathSetting } from "../views/outage";
import { compareChange, showChange } from "./change";
import { copyChange, copyMap, copyOutline, copySymbol } from "./copy";
import { findSymbol, showEdges, whereToLook } from "./find";
import { GRAPH_PANEL, GraphPanel } from "./graph";
import { JsonLists } from "./json";
import { SLICE_SCHEME, Slices } from "./slices";
import { chooseLanguages, refreshIndex, showStatus } from "./upkeep";

type Command = (file?: vscode.Uri) => unknown;

export function registerCommands(services: Services, memory: vscode.Memento): vscode.Disposable[] {
  const { server, outage } = services;
  const slices = new Slices(server);
  const graph = new GraphPanel(services, memory);
  const json = new JsonLists(server, slices);
  const commands: Record<string, Command> = {
    findSymbol: () => findSymbol(services),
    showImporters: (file) => showEdges(services, "in", file),
    showImports: (file) => showEdges(services, "out", file),
    whereToLook: () => whereToLook(services),
    refreshIndex: () => refreshIndex(services),
    browseJson: (file) => json.browse(file),
    backToJson: (slice) => json.back(slice),
    readSlice: (file) => slices.read(file),
    previousSlice: (slice) => slices.previous(slice),
    nextSlice: (slice) => slices.next(slice),
    findInSlicedFile: (slice) => slices.find(slice),
    findNextInSlicedFile: (slice) => slices.findNext(slice),
    moveSlice: (slice) => slices.move(slice),
    copySymbol: () => copySymbol(services),
    copyOutline: () => copyOutline(services),
    copyMap: () => copyMap(services),
    copyChange: () => copyChange(services),
    showChange: () => showChange(services),
    compareChange: () => compareChange(services),
    showContext: () => vscode.commands.executeCommand("ctxe.context.focus"),
    showGraph: () => graph.show(),
    chooseLanguages,
    showStatus: () => showStatus(services),
    restartServer: () => server.start(),
    setPath: openPathSetting,
    showLog: () => server.log.show(),
  };

  async function run(command: Command, argument: unknown): Promise<void> {
    try {
      await command(argument instanceof vscode.Uri ? argument : undefined);
    } catch (error) {
      if (error instanceof vscode.CancellationError || outage.show()) return;
      void vscode.window.showErrorMessage(withoutLinks(`ctxe: ${messageOf(error)}`));
    }
  }

  return [
    vscode.workspace.registerTextDocumentContentProvider(SLICE_SCHEME, slices),
    vscode.window.registerWebviewPanelSerializer(GRAPH_PANEL, graph),
    ...Object.entries(commands).map(([name, command]) =>
      vscode.commands.registerCommand(`ctxe.${name}`, (argument: unknown) => run(command, argument)),
    ),
  ];
}
