// Pages through a JSON file of any size, in a list.
import type { Stats } from "node:fs";
import { stat } from "node:fs/promises";
import { basename } from "node:path";
import * as vscode from "vscode";
import type { Server } from "../server/server";
import { counted, grouped, messageOf } from "../text";
import { item, pickFile, pickFrom, waitFor } from "./asking";
import {
  entriesOf,
  firstStop,
  type JsonPage,
  nextStop,
  type Stop,
  stopInside,
  trailUp,
  typedPointer,
} from "./jsonTrail";
import { addressOf, type Slices } from "./slices";

/** A longer value opens at its start, and is read on slice by slice. */
const MAX_VALUE_SHOWN = 1 << 20;

/** Leads to another trail of pages, to some bytes, or to the prompt for a jump. A remark leads nowhere. */
interface Step extends vscode.QuickPickItem {
  trail?: Stop[];
  bytes?: { startBytes: number; lengthBytes?: number };
  jump?: boolean;
  /** An entry's first byte. */
  at?: number;
}

export class JsonLists {
  /** For each file, the trail to the value that was opened last. */
  private readonly trails = new Map<string, Stop[]>();

  constructor(
    private readonly server: Server,
    private readonly slices: Slices,
  ) {}

  async browse(given?: vscode.Uri): Promise<void> {
    const file = given ?? (await pickFile("Page Through a JSON File"));
    if (file) await this.walk(file.fsPath, [firstStop()]);
  }

  async back(slice?: vscode.Uri): Promise<void> {
    const { path } = addressOf(slice);
    await this.walk(path, this.trails.get(path) ?? [firstStop()]);
  }

  private async walk(path: string, trail: Stop[]): Promise<void> {
    let remarks: Step[] = [];
    for (let stop = trail.at(-1); stop; stop = trail.at(-1)) {
      const { pointer, cursor, leftAt } = stop;
      const page = await this.read(path, stop);
      if (page instanceof Error) {
        if (!cursor && !pointer) throw page;
        // A cursor ends with the file's content, or with the server. A pointer may lead nowhere.
        const changed = "This is the first page again: the file has changed, or the server was restarted";
        remarks = [item("warning", cursor ? changed : page.message)];
        trail = cursor ? [firstStop(pointer)] : trail.length > 1 ? trail.slice(0, -1) : trailUp([], pointer);
        continue;
      }
      const rows = [...moves(trail, stop, page, remarks), ...values(trail, stop, page)];
      const active = rows.find(({ at }) => at !== undefined && at === leftAt) ?? rows[remarks.length];
      const listed = await stat(path);
      const step = await pickFrom(
        `${basename(path)}${pointer}: ${summary(stop, page)}`,
        "Filter this page",
        rows,
        active,
      );
      if (!step) return;
      stop.leftAt = step.at;
      remarks = [];
      if (step.jump) trail = [...trail, ...(await askWhere(pointer, page))];
      else if (!step.bytes) trail = step.trail ?? trail;
      else if (await hasMoved(path, listed)) remarks = [item("warning", "The file has changed: choose again")];
      else {
        this.trails.set(path, trail);
        return this.slices.show({ path, ...step.bytes }, { fromJson: true });
      }
    }
  }

  /** Reads on past each of the server's budgets until there is something new to list, or the user cancels. */
  private read(path: string, { pointer, cursor }: Stop): Promise<JsonPage | Error> {
    return waitFor("Reading", async (token) => {
      try {
        let page = await this.server.look("project_json_read", { path, pointer, cursor }, token);
        while (page.hasMore && !page.entries.length && !page.badLines && (cursor ?? !page.unfinished)) {
          page = await this.server.look("project_json_read", { path, pointer, cursor: page.nextCursor }, token);
        }
        return page;
      } catch (error) {
        return new Error(messageOf(error));
      }
    });
  }
}

/** Whether the values may no longer lie where they were listed. Lines that are added to a log move none. */
async function hasMoved(path: string, listed: Stats): Promise<boolean> {
  const now = await stat(path).catch(() => undefined);
  if (now?.ino !== listed.ino) return true;
  return now.mtimeMs !== listed.mtimeMs && !(/\.(jsonl|ndjson)$/i.test(path) && now.size > listed.size);
}

async function askWhere(pointer: string, { topLevel }: JsonPage): Promise<Stop[]> {
  const isArray = topLevel === "array";
  const prompt = `${isArray ? "An index, counted from 0" : "A key"}, or a pointer from the root, such as /data/0/name.`;
  const typed = await vscode.window.showInputBox({ prompt });
  return typed ? [firstStop(typedPointer(pointer, typed, isArray))] : [];
}

function summary(stop: Stop, page: JsonPage): string {
  const size = page.totalKeys === undefined || page.value ? "" : counted(page.totalKeys, "entry", "entries");
  return [page.topLevel, size, (page.hasMore || stop.page > 1) && `page ${stop.page}`].filter(Boolean).join(", ");
}

function moves(trail: Stop[], stop: Stop, page: JsonPage, remarks: Step[]): Step[] {
  const rows = [...remarks];
  if (page.error !== undefined && !page.badLines) {
    const startBytes = page.errorByte ?? 0;
    const verdict = page.validation === "invalid" ? "Invalid JSON" : "Paging ends";
    rows.push({ ...item("error", `${verdict} at byte ${grouped(startBytes)}`, page.error), bytes: { startBytes } });
  }
  if (page.hasMore) {
    const remark = page.unfinished && "whatever follows the large value";
    rows.push({ ...item("arrow-right", "Next page", remark), trail: [...trail, nextStop(stop, page)] });
  }
  if (stop.page > 1) rows.push({ ...item("arrow-left", "Previous page"), trail: trail.slice(0, -1) });
  if (stop.pointer) rows.push({ ...item("arrow-up", "Up"), trail: trailUp(trail, stop.pointer) });
  rows.push({
    ...item("location", `Go to ${page.topLevel === "array" ? "an index" : "a key"} or pointer…`),
    jump: true,
  });
  return rows.map((row) => ({ ...row, alwaysShow: true }));
}

function values(trail: Stop[], stop: Stop, page: JsonPage): Step[] {
  const entries = entriesOf(page).map((entry) => {
    const { key, preview, byteStart: at, byteEnd } = entry;
    const inside = stopInside(stop, page, entry);
    const description = byteEnd === undefined ? `(large, not read to its end) ${preview}` : preview;
    const row = { ...item(inside ? "json" : "symbol-field", key || '""', description), at };
    const lengthBytes = Math.min((byteEnd ?? Infinity) - at, MAX_VALUE_SHOWN);
    return inside ? { ...row, trail: [...trail, inside] } : { ...row, bytes: { startBytes: at, lengthBytes } };
  });
  const badLines = (page.badLines ?? []).map(({ key, error, errorByte: at }) => ({
    ...item("error", key, `not read, at byte ${grouped(at)}: ${error}`),
    at,
    bytes: { startBytes: at },
  }));
  return [...entries, ...badLines].sort((a, b) => a.at - b.at);
}
