import type * as vscode from "vscode";
import { registerChatTools } from "./chat";
import { registerCommands } from "./commands";
import { Project } from "./project";
import { Server } from "./server/server";
import { registerCards } from "./views/cards";
import { registerChange } from "./views/change";
import { registerLists } from "./views/lists";
import { registerStatusBar } from "./views/statusBar";
import { OutageNotice } from "./views/outage";

let server: Server | undefined;

/** Returns at once: whatever needs the server or its index waits for them by itself. */
export function activate(context: vscode.ExtensionContext): void {
  server = new Server();
  const project = new Project();
  const outage = new OutageNotice(server);
  const services = { server, project, outage };
  context.subscriptions.push(
    project,
    outage,
    server.onState(() => project.changed()),
    ...registerStatusBar(services),
    ...registerLists(services),
    ...registerChange(services),
    ...registerCards(services, context.extensionUri),
    ...registerCommands(services, context.workspaceState),
    ...registerChatTools(server),
  );
  server.start();
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
