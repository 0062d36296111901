import * as vscode from "vscode";
import type { Services } from "../services";

export async function showChange({ project }: Services): Promise<void> {
  project.changed();
  await vscode.commands.executeCommand("ctxe.change.focus");
}

export async function compareChange(services: Services): Promise<void> {
  const { project } = services;
  const prompt = "A revision; main... for a branch's work; A..B; A^! for one commit; or nothing for HEAD.";
  const typed = await vscode.window.showInputBox({ title: "Compare With", prompt, value: project.revision });
  if (typed === undefined) return;
  project.revision = typed.trim() || undefined;
  await showChange(services);
}
