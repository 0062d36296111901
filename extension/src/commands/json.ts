// Pages through a JSON file of any size, in a list.
import { basename } from "node:path";
import * as vscode from "vscode";
import type { Server } from "../server/server";
import { counted, grouped } from "../text";
import { item, pickFile, waitFor } from "./asking";
import { firstStop, type JsonPage, nextStop, type Stop, stopInside } from "./jsonTrail";
import type { Slices } from "./slices";

/** A longer value opens at its start, and is read on slice by slice. */
const MAX_VALUE_SHOWN = 1 << 20;

/** Leads to another trail of pages, or to some bytes. */
type Step = vscode.QuickPickItem & ({ trail: Stop[] } | { bytes: { startBytes: number; lengthBytes?: number } });

export async function browseJson(server: Server, slices: Slices, given?: vscode.Uri): Promise<void> {
  const path = (given ?? (await pickFile("Page Through a JSON File")))?.fsPath;
  if (!path) return;
  let trail = [firstStop()];
  for (let stop = trail.at(-1); stop; stop = trail.at(-1)) {
    const input = { path, pointer: stop.pointer, cursor: stop.cursor };
    const page = await waitFor("Reading", (token) => server.look("project_json_read", input, token));
    const step = await vscode.window.showQuickPick(steps(trail, stop, page), {
      title: `${basename(path)}${stop.pointer}: ${summary(stop, page)}`,
      placeHolder: "Filter this page",
      matchOnDescription: true,
    });
    if (!step) return;
    if ("bytes" in step) return slices.show({ path, ...step.bytes });
    trail = step.trail;
  }
}

function summary(stop: Stop, page: JsonPage): string {
  const size = page.totalKeys === undefined || page.value ? "" : counted(page.totalKeys, "entry", "entries");
  return [page.topLevel, size, (page.hasMore || stop.page > 1) && `page ${stop.page}`].filter(Boolean).join(", ");
}

function steps(trail: Stop[], stop: Stop, page: JsonPage): Step[] {
  const moves: Step[] = [];
  if (page.error !== undefined) {
    const startBytes = page.errorByte ?? 0;
    const verdict = page.validation === "invalid" ? "Invalid JSON" : "Paging ends";
    moves.push({ ...item("error", `${verdict} at byte ${grouped(startBytes)}`, page.error), bytes: { startBytes } });
  }
  if (page.hasMore) {
    const remark = page.validation === "budget_exhausted" ? "a long value is still being read" : "";
    moves.push({ ...item("arrow-right", "Next page", remark), trail: [...trail, nextStop(stop, page)] });
  }
  if (stop.page > 1) moves.push({ ...item("arrow-left", "Previous page"), trail: trail.slice(0, -1) });
  if (stop.pointer) moves.push({ ...item("arrow-up", "Up"), trail: trail.slice(0, -stop.page) });
  const entries = (page.value ? [page.value] : page.entries).map((entry): Step => {
    const inside = stopInside(stop, page, entry);
    const row = item(inside ? "json" : "symbol-field", entry.key || '""', entry.preview);
    const lengthBytes = Math.min(entry.byteEnd - entry.byteStart, MAX_VALUE_SHOWN);
    return inside
      ? { ...row, trail: [...trail, inside] }
      : { ...row, bytes: { startBytes: entry.byteStart, lengthBytes } };
  });
  return [...moves.map((move) => ({ ...move, alwaysShow: true })), ...entries];
}
