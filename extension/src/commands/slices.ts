// Shows a window of a file's bytes as a read-only document, whose address says which bytes.
import { basename } from "node:path";
import * as vscode from "vscode";
import type { Server } from "../server/server";
import type { Arguments, Result } from "../server/tools";
import { grouped, withoutLinks } from "../text";
import { item, pickFile, waitFor } from "./asking";
import { parseOffset, positionOfByte } from "./offsets";

export const SLICE_SCHEME = "ctxe-slice";

type Request = Arguments<"project_slice_read">;
type Slice = Result<"project_slice_read">;

interface Address {
  path: string;
  start: number;
  end: number;
  /** The length that was asked for, which the file's end may have cut. */
  step: number;
  search?: { find: string; findFrom: number };
}

export class Slices implements vscode.TextDocumentContentProvider {
  private readonly changes = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changes.event;

  constructor(private readonly server: Server) {}

  async provideTextDocumentContent(uri: vscode.Uri, token: vscode.CancellationToken): Promise<string> {
    const { path, start, end } = addressOf(uri);
    const request = { path, startBytes: start, lengthBytes: end - start };
    return (await this.server.look("project_slice_read", request, token)).snippet;
  }

  async read(given?: vscode.Uri): Promise<void> {
    const file = given ?? (await pickFile("Read a Slice"));
    if (file) await this.choose(file.fsPath);
  }

  move(uri?: vscode.Uri): Promise<void> {
    return this.choose(addressOf(uri).path);
  }

  next(uri?: vscode.Uri): Promise<void> {
    const { path, end } = addressOf(uri);
    return this.show({ path, startBytes: end });
  }

  async previous(uri?: vscode.Uri): Promise<void> {
    const { path, start, step } = addressOf(uri);
    if (start) await this.show({ path, startBytes: Math.max(0, start - step), lengthBytes: Math.min(start, step) });
    else void vscode.window.showInformationMessage("This is the start of the file.");
  }

  find(uri?: vscode.Uri): Promise<void> {
    return this.search(addressOf(uri).path);
  }

  findNext(uri?: vscode.Uri): Promise<void> {
    const { path, search } = addressOf(uri);
    return search ? this.show({ path, ...search }) : this.search(path);
  }

  async show(request: Request): Promise<void> {
    const slice = await waitFor("Reading", (token) => this.fetch(request, token));
    if (!slice.lengthBytes) {
      const end = slice.searchDiagnostic ?? (request.findFrom ? "No more hits." : "No hit in the whole file.");
      void vscode.window.showInformationMessage(request.find ? end : "This is the end of the file.");
      return;
    }
    const uri = uriOf(request, slice);
    // The editor may still hold what this address showed before the file was written again.
    this.changes.fire(uri);
    const document = await vscode.workspace.openTextDocument(uri);
    await vscode.languages.setTextDocumentLanguage(document, SLICE_SCHEME);
    await vscode.window.showTextDocument(document, { preview: true, selection: hitIn(slice, request.find) });
    if (slice.invalidByteOffset !== undefined) {
      const message = `${basename(request.path)} is not UTF-8 at byte ${grouped(slice.invalidByteOffset)}.`;
      void vscode.window.showWarningMessage(withoutLinks(message));
    }
  }

  /** A search goes on past each of the server's budgets, until the user cancels it. */
  private async fetch(request: Request, token: vscode.CancellationToken): Promise<Slice> {
    let slice = await this.server.look("project_slice_read", request, token);
    while (request.find && !slice.searchComplete) {
      slice = await this.server.look("project_slice_read", { ...request, findFrom: slice.nextFindFrom }, token);
    }
    return slice;
  }

  private async choose(path: string): Promise<void> {
    const ways = [
      { ...item("fold-up", "The start"), go: () => this.show({ path }) },
      { ...item("fold-down", "The end"), go: () => this.show({ path, mode: "tail" }) },
      { ...item("search", "Around some text…"), go: () => this.search(path) },
      { ...item("location", "From a byte…"), go: () => this.jump(path) },
    ];
    await (await vscode.window.showQuickPick(ways, { title: `Which slice of ${basename(path)}?` }))?.go();
  }

  private async search(path: string): Promise<void> {
    const find = await vscode.window.showInputBox({ prompt: "Text to find in the whole file, in any letter case." });
    if (find) await this.show({ path, find });
  }

  private async jump(path: string): Promise<void> {
    const typed = await vscode.window.showInputBox({
      prompt: "The slice's first byte, counted from 0.",
      validateInput: (text) => (parseOffset(text) === undefined ? "Type a whole number, such as 1,000,000." : null),
    });
    if (typed) await this.show({ path, startBytes: parseOffset(typed) });
  }
}

function uriOf({ path, find }: Request, slice: Slice): vscode.Uri {
  const { byteOffset: start, nextByteOffset: end, requestedLengthBytes: step, totalBytes } = slice;
  const search = find ? { find, findFrom: slice.nextFindFrom ?? totalBytes } : undefined;
  const address: Address = { path, start, end, step, search };
  const tab = `${basename(path)} (bytes ${grouped(start)}–${grouped(end)} of ${grouped(totalBytes)})`;
  return vscode.Uri.from({ scheme: SLICE_SCHEME, path: `/${tab}`, query: JSON.stringify(address) });
}

function addressOf(uri = vscode.window.activeTextEditor?.document.uri): Address {
  if (uri?.scheme !== SLICE_SCHEME) throw new Error("Read a slice of a file first.");
  return JSON.parse(uri.query) as Address;
}

function hitIn({ snippet, byteOffset, hitByteOffset }: Slice, find = ""): vscode.Range | undefined {
  if (hitByteOffset === undefined) return undefined;
  const { line, character } = positionOfByte(snippet, hitByteOffset - byteOffset);
  return new vscode.Range(line, character, line, character + find.length);
}
