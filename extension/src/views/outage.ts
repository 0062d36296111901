// Says why there is no server, for as long as there is none.
import * as vscode from "vscode";
import type { Server } from "../server/server";
import type { State } from "../server/supervisor";
import { withoutLinks } from "../text";

// The project is not on PyPI, where its name would find nothing, or somebody else's package.
const HOW_TO_INSTALL =
  'Run "pipx install ." in a clone of context-economy (Python 3.11 or later), or set ctxe.path to the program.';

export const CURES = { "Try Again": "ctxe.restartServer", "Set Path": "ctxe.setPath", "Show Log": "ctxe.showLog" };

export interface Outage {
  cause: string;
  cures: { title: string; command: string }[];
}

export function outageOf(state: State): Outage | undefined {
  if (!("reason" in state)) return undefined;
  const missing = state.kind === "missing";
  const cures = Object.entries(CURES).map(([title, command]) => ({ title, command }));
  return missing
    ? { cause: `${state.reason} ${HOW_TO_INSTALL}`, cures: cures.filter(({ title }) => title !== "Show Log") }
    : { cause: state.reason, cures };
}

/** At most one notification. It is one of progress, the only kind that an extension can take back. */
export class OutageNotice implements vscode.Disposable {
  private close: (() => void) | undefined;
  private readonly listener: vscode.Disposable;

  constructor(private readonly server: Server) {
    this.listener = server.onState(() => this.show());
  }

  /** Returns whether there is an outage. */
  show(): boolean {
    this.close?.();
    const outage = outageOf(this.server.state);
    if (!outage) return false;
    const links = outage.cures.map(({ title, command }) => `[${title}](command:${command})`);
    const title = `ctxe: ${withoutLinks(outage.cause)} ${links.join(" · ")}`;
    const closed = new Promise<void>((resolve) => (this.close = resolve));
    void vscode.window.withProgress(
      { title, location: vscode.ProgressLocation.Notification, cancellable: true },
      (progress, token) => {
        progress.report({ increment: 0 }); // Stops the bar.
        return Promise.race([closed, new Promise((resolve) => token.onCancellationRequested(resolve))]);
      },
    );
    return true;
  }

  dispose(): void {
    this.close?.();
    this.listener.dispose();
  }
}

/** In a remote window the program is the remote machine's, and the user's own settings do not list it. */
export async function openPathSetting(): Promise<void> {
  const command = vscode.env.remoteName ? "openRemoteSettings" : "openSettings";
  await vscode.commands.executeCommand(`workbench.action.${command}`, { query: "ctxe.path" });
}
