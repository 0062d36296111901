import { basename } from "node:path";
import * as vscode from "vscode";
import type { Services } from "../services";
import { waitFor } from "./asking";

/** The server's page of the import graph, which is self-contained and carries its own content security policy. */
export class GraphPanel {
  private panel: vscode.WebviewPanel | undefined;

  constructor(private readonly services: Services) {}

  async show(): Promise<void> {
    const { server, project } = this.services;
    const root = project.root();
    const { html } = await waitFor("Drawing", (token) => server.look("project_map", { root, html: true }, token));
    if (html === undefined) throw new Error("The server sent no graph.");
    this.panel ??= this.create();
    this.panel.title = `Imports in ${basename(root)}`;
    this.panel.webview.html = html;
    this.panel.reveal();
  }

  private create(): vscode.WebviewPanel {
    const options = { enableScripts: true, enableForms: false, localResourceRoots: [], retainContextWhenHidden: true };
    const panel = vscode.window.createWebviewPanel("ctxe.graph", "Imports", vscode.ViewColumn.Active, options);
    panel.onDidDispose(() => (this.panel = undefined));
    return panel;
  }
}
