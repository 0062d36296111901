import * as vscode from "vscode";
import type { State } from "../server/supervisor";
import { withoutLinks } from "../text";

// The project is not on PyPI, where its name would find nothing, or somebody else's package.
const HOW_TO_INSTALL =
  'Run "pipx install ." in a clone of context-economy (Python 3.11 or later), or set ctxe.path to the program.';

const CURES = {
  "Try Again": () => vscode.commands.executeCommand("ctxe.restartServer"),
  "Set Path": () => vscode.commands.executeCommand("workbench.action.openSettings", "ctxe.path"),
  "Show Log": () => vscode.commands.executeCommand("ctxe.showLog"),
};

/** Says why there is no server, and offers the cures. */
export async function explainOutage(state: State): Promise<void> {
  if (!("reason" in state)) return;
  const missing = state.kind === "missing";
  const message = withoutLinks(missing ? `${state.reason} ${HOW_TO_INSTALL}` : `ctxe: ${state.reason}`);
  const cure = await vscode.window.showErrorMessage(message, "Try Again", missing ? "Set Path" : "Show Log");
  if (cure) await CURES[cure]();
}
