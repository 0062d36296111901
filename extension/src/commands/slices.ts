// Shows a window of a file's bytes as a read-only document, whose address says which bytes.
import { stat } from "node:fs/promises";
import { basename } from "node:path";
import * as vscode from "vscode";
import type { Server } from "../server/server";
import type { Arguments, Result } from "../server/tools";
import { counted, grouped, withoutLinks } from "../text";
import { item, pickFile, tell, waitFor } from "./asking";
import { hitLength, parseOffset, positionAfter } from "./offsets";

export const SLICE_SCHEME = "ctxe-slice";
/** The authority of a slice that was opened from the JSON list. The manifest gives such a one a way back. */
const FROM_JSON = "json";

type Request = Arguments<"project_slice_read">;
type Slice = Result<"project_slice_read">;

interface Address {
  path: string;
  start: number;
  end: number;
  /** The length that was asked for, which the file's end may have cut. */
  step: number;
  /** Tells a rotated log from its successor. */
  inode: number;
  /** Where the search goes on, in a slice that shows a hit. */
  findFrom?: number;
}

interface Manner {
  atEnd?: boolean;
  fromJson?: boolean;
}

export class Slices implements vscode.TextDocumentContentProvider {
  private readonly changes = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changes.event;
  private lastFind: string | undefined;
  private readonly warnedOf = new Set<string>();

  constructor(private readonly server: Server) {}

  async provideTextDocumentContent(uri: vscode.Uri, token: vscode.CancellationToken): Promise<string> {
    const address = addressOf(uri);
    const { path, start, end } = address;
    const lost = await whyLost(address);
    if (lost) return `${lost} Use "Go to Another Slice".`;
    return this.text(path, start, end, token);
  }

  async read(given?: vscode.Uri): Promise<void> {
    const file = given ?? (await pickFile("Read a Slice"));
    if (file) await this.choose(file.fsPath);
  }

  move(uri?: vscode.Uri): Promise<void> {
    return this.choose(addressOf(uri).path);
  }

  next(uri?: vscode.Uri): Promise<void> {
    return this.from(uri, ({ path, end }, manner) => this.show({ path, startBytes: end }, manner));
  }

  previous(uri?: vscode.Uri): Promise<void> {
    return this.from(uri, async ({ path, start, step }, manner) => {
      const request = { path, startBytes: Math.max(0, start - step), lengthBytes: Math.min(start, step) };
      if (start) await this.show(request, { ...manner, atEnd: true });
      else tell("This is the start of the file.");
    });
  }

  find(uri?: vscode.Uri): Promise<void> {
    return this.from(uri, ({ path, start }, manner) => this.search(path, start, undefined, manner));
  }

  findNext(uri?: vscode.Uri): Promise<void> {
    return this.from(uri, ({ path, start, findFrom }, manner) =>
      this.search(path, findFrom ?? start, this.lastFind, manner),
    );
  }

  async show(request: Request, manner: Manner = {}): Promise<void> {
    const slice = await waitFor("Reading", (token) => this.server.look("project_slice_read", request, token));
    if (slice.lengthBytes) await this.display(request, slice, manner);
    else tell(slice.totalBytes ? "This is the end of the file." : "The file is empty.");
  }

  /** Moves on from a slice, unless its bytes are no longer the file's. */
  private async from(uri = activeUri(), move: (address: Address, manner: Manner) => Promise<void>): Promise<void> {
    const address = addressOf(uri);
    const lost = await whyLost(address);
    await (lost ? this.choose(address.path, lost) : move(address, { fromJson: uri?.authority === FROM_JSON }));
  }

  private async choose(path: string, why?: string): Promise<void> {
    const size = (await stat(path).catch(() => undefined))?.size;
    if (size === undefined) throw new Error(`${basename(path)} is gone.`);
    const ways = [
      { ...item("fold-up", "The start"), go: () => this.show({ path }) },
      { ...item("fold-down", "The end"), go: () => this.show({ path, mode: "tail" }, { atEnd: true }) },
      { ...item("search", "Around some text…"), go: () => this.search(path, 0) },
      { ...item("location", "From a byte…"), go: () => this.jump(path, size) },
    ];
    const title = why ? `${why} Which slice now?` : `Which slice of ${basename(path)}?`;
    await (await vscode.window.showQuickPick(ways, { title }))?.go();
  }

  private async jump(path: string, size: number): Promise<void> {
    const typed = await vscode.window.showInputBox({
      prompt: "The slice's first byte, counted from 0.",
      validateInput: (text) =>
        (parseOffset(text) ?? size) < size ? null : `Type a whole number below ${grouped(size)}.`,
    });
    if (typed) await this.show({ path, startBytes: parseOffset(typed) });
  }

  /** From a byte to the end, and then from the start, as the editor's own search goes. */
  private async search(path: string, findFrom: number, given?: string, manner: Manner = {}): Promise<void> {
    const prompt = "Text to find in the whole file, in any letter case.";
    const find = given ?? (await vscode.window.showInputBox({ prompt, value: this.lastFind }));
    if (!find) return;
    this.lastFind = find;
    const slice = await waitFor("Searching", async (token) => {
      const below = await this.firstHit({ path, find, findFrom }, token);
      return below.lengthBytes || !findFrom ? below : this.firstHit({ path, find }, token);
    });
    if (slice.hitByteOffset === undefined) {
      tell(slice.searchDiagnostic ?? "No hit in the whole file.");
      return;
    }
    if (slice.hitByteOffset < findFrom) tell("No more hits up to the end. This is the first in the file.");
    await this.display({ path, find }, slice, manner);
  }

  /** A search goes on past each of the server's budgets, until the user cancels it. */
  private async firstHit(request: Request, token: vscode.CancellationToken): Promise<Slice> {
    let slice = await this.server.look("project_slice_read", request, token);
    while (!slice.searchComplete) {
      slice = await this.server.look("project_slice_read", { ...request, findFrom: slice.nextFindFrom }, token);
    }
    return slice;
  }

  private async display({ path, find = "" }: Request, slice: Slice, { atEnd, fromJson }: Manner): Promise<void> {
    const uri = (await uriOf(path, slice)).with({ authority: fromJson ? FROM_JSON : "" });
    // The editor may still hold what this address showed before the file was written again.
    this.changes.fire(uri);
    const document = await vscode.workspace.openTextDocument(uri);
    await vscode.languages.setTextDocumentLanguage(document, SLICE_SCHEME);
    const end = document.lineAt(document.lineCount - 1).range.end;
    const selection = atEnd ? new vscode.Range(end, end) : await this.hitIn(document, path, slice, find);
    await vscode.window.showTextDocument(document, { preview: true, selection });
    if (slice.invalidByteOffset !== undefined && !this.warnedOf.has(path)) {
      this.warnedOf.add(path);
      const message = slice.encoding
        ? `${basename(path)} is ${slice.encoding}, and slices show only UTF-8 rightly.`
        : `${basename(path)} is not UTF-8 at byte ${grouped(slice.invalidByteOffset)}. Such bytes show as \ufffd.`;
      void vscode.window.showWarningMessage(withoutLinks(message));
    }
  }

  private async hitIn(document: vscode.TextDocument, path: string, slice: Slice, find: string) {
    if (slice.hitByteOffset === undefined) return undefined;
    // Read apart, since the snippet does not say how many bytes each replaced character stands for.
    const { line, character } = positionAfter(await this.text(path, slice.byteOffset, slice.hitByteOffset));
    const length = hitLength(document.lineAt(line).text.slice(character), find);
    return new vscode.Range(line, character, line, character + length);
  }

  private async text(path: string, start: number, end: number, token?: vscode.CancellationToken): Promise<string> {
    const request = { path, startBytes: start, lengthBytes: end - start };
    return start === end ? "" : (await this.server.look("project_slice_read", request, token)).snippet;
  }
}

async function uriOf(path: string, slice: Slice): Promise<vscode.Uri> {
  const { byteOffset: start, nextByteOffset: end, requestedLengthBytes: step, totalBytes } = slice;
  const findFrom = slice.hitByteOffset === undefined ? undefined : (slice.nextFindFrom ?? totalBytes);
  const address: Address = { path, start, end, step, inode: (await stat(path)).ino, findFrom };
  const tab = `${basename(path)} (bytes ${grouped(start)}–${grouped(end)} of ${grouped(totalBytes)})`;
  return vscode.Uri.from({ scheme: SLICE_SCHEME, path: `/${tab}`, query: JSON.stringify(address) });
}

function activeUri(): vscode.Uri | undefined {
  return vscode.window.activeTextEditor?.document.uri;
}

export function addressOf(uri = activeUri()): Address {
  if (uri?.scheme !== SLICE_SCHEME) throw new Error("Read a slice of a file first.");
  return JSON.parse(uri.query) as Address;
}

/** Why a slice's bytes are no longer those of the file, as after a log's rotation. */
async function whyLost({ path, end, inode }: Address): Promise<string | undefined> {
  const status = await stat(path).catch(() => undefined);
  if (!status) return `${basename(path)} is gone.`;
  if (status.ino === inode && status.size >= end) return undefined;
  return `${basename(path)} was ${status.ino === inode ? "cut" : "replaced"}, and now has ${counted(status.size, "byte")}.`;
}
