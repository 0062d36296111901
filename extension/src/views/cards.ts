// The side bar's two pages: the context window and the savings.
import * as vscode from "vscode";
import { Latest } from "../latest";
import type { Card, Notice } from "../pages/card";
import type { Server } from "../server/server";
import type { Services } from "../services";
import { messageOf } from "../text";
import { CURES, outageOf } from "./outage";
import { pageShell } from "./shell";

/** Agents write their logs and the ledger outside the workspace, where the editor watches nothing. */
const POLL_MS = 2000;
const NO_CONVERSATION =
  "No conversation yet. Start Claude Code, Codex or DeepSeek Harness in this folder, and its context window shows here.";

type Load = (token: vscode.CancellationToken) => Promise<Card>;

export function registerCards({ server, project }: Services, extension: vscode.Uri): vscode.Disposable[] {
  const dist = vscode.Uri.joinPath(extension, "dist");
  const register = (id: string, load: Load) =>
    vscode.window.registerWebviewViewProvider(id, { resolveWebviewView: (view) => follow(view, dist, server, load) });
  return [
    register("ctxe.context", async (token) => ({
      context: await server.look("context_report", { root: project.root() }, token),
    })),
    register("ctxe.savings", async (token) => ({
      savings: await server.look("project_savings", { root: project.root(), limit: 1 }, token),
    })),
  ];
}

function noticeOf(error: unknown): Notice {
  const cause = messageOf(error);
  return { cause: cause.startsWith("no conversation found") ? NO_CONVERSATION : cause };
}

function follow(view: vscode.WebviewView, dist: vscode.Uri, server: Server, load: Load): void {
  const { webview } = view;
  const latest = new Latest();
  let timer: NodeJS.Timeout | undefined;

  function stop(): void {
    clearTimeout(timer);
    latest.cancel();
  }

  function show(card: Card): void {
    void webview.postMessage(card);
    timer = setTimeout(poll, POLL_MS);
  }

  function poll(): void {
    stop();
    if (view.visible) void latest.run(load, show, (error) => show(outageOf(server.state) ?? noticeOf(error)));
  }

  // The page's only message says that it has loaded, which it does again whenever it is uncovered.
  webview.onDidReceiveMessage(poll);
  view.onDidChangeVisibility(poll);
  view.onDidDispose(stop);
  const address = (file: string) => webview.asWebviewUri(vscode.Uri.joinPath(dist, file)).toString();
  webview.options = {
    enableScripts: true,
    enableForms: false,
    enableCommandUris: Object.values(CURES),
    localResourceRoots: [dist],
  };
  webview.html = pageShell(webview.cspSource, address("page.js"), address("page.css"));
}
