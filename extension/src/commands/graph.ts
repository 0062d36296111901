import { basename } from "node:path";
import * as vscode from "vscode";
import { open } from "../project";
import type { Services } from "../services";
import { waitFor } from "./asking";

export const GRAPH_PANEL = "ctxe.graph";
const OPTIONS = { enableScripts: true, enableForms: false, localResourceRoots: [], retainContextWhenHidden: true };

/** The server's page of the import graph, which is self-contained and carries its own content security policy. */
export class GraphPanel implements vscode.WebviewPanelSerializer {
  private panel: vscode.WebviewPanel | undefined;

  constructor(
    private readonly services: Services,
    /** Holds the graph's folder through a reload of the window. The page keeps its own place. */
    private readonly memory: vscode.Memento,
  ) {}

  async show(): Promise<void> {
    const root = this.services.project.root();
    const html = await this.page(root);
    await this.memory.update(GRAPH_PANEL, root);
    const panel =
      this.panel ?? this.adopt(vscode.window.createWebviewPanel(GRAPH_PANEL, "", vscode.ViewColumn.Active, OPTIONS));
    panel.title = `Imports in ${basename(root)}`;
    panel.webview.html = html;
    panel.reveal();
  }

  async deserializeWebviewPanel(panel: vscode.WebviewPanel): Promise<void> {
    // A tab is restored only once it is shown, and the command may have opened another by then.
    this.panel?.dispose();
    this.adopt(panel);
    try {
      panel.webview.html = await this.page(this.root);
    } catch {
      panel.dispose();
    }
  }

  private get root(): string {
    return this.memory.get<string>(GRAPH_PANEL) ?? this.services.project.root();
  }

  private async page(root: string): Promise<string> {
    const { server } = this.services;
    const { html } = await waitFor("Drawing", (token) => server.look("project_map", { root, html: true }, token));
    if (html === undefined) throw new Error("The server sent no graph.");
    return html;
  }

  private adopt(panel: vscode.WebviewPanel): vscode.WebviewPanel {
    panel.onDidDispose(() => (this.panel = undefined));
    panel.webview.onDidReceiveMessage((message: { open: string }) => open({ root: this.root, file: message.open }));
    return (this.panel = panel);
  }
}
