// The packaged extension, in a real editor, against the real server. Each test goes on where the last one ended.
import { cpSync, renameSync, statSync } from "node:fs";
import { chromium, type FrameLocator } from "playwright-core";
import { afterEach, beforeAll, expect, test } from "vitest";
import { contributes } from "../package.json";
import { startCodeServer } from "./codeServer";
import { Editor } from "./editor";
import { PATIENCE_MS } from "./patience";
import { findPrograms } from "./programs";
import { HOSTILE, Sandbox } from "./sandbox";

const INDEXED = /^ctxe: \d+ files$/;
const HOSTILE_PATH = `old/${HOSTILE}.py`;
const BUILT_IN_TYPESCRIPT = "vscode.typescript-language-features";
const BROWSER_FLAGS = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];

const programs = findPrograms();
const sandbox = new Sandbox();
let editor: Editor;

beforeAll(() => () => sandbox.remove());

beforeAll(async () => {
  const { address, stop } = await startCodeServer(programs.codeServer, sandbox);
  try {
    const browser = await chromium.launch({ executablePath: programs.chromium, args: BROWSER_FLAGS });
    const permissions = ["clipboard-read", "clipboard-write"];
    const page = await browser.newPage({ viewport: { width: 1200, height: 820 }, colorScheme: "dark", permissions });
    page.setDefaultTimeout(PATIENCE_MS);
    await page.goto(`${address}/?folder=${sandbox.project}`);
    editor = new Editor(page, sandbox);
    return () => browser.close().finally(stop);
  } catch (error) {
    await stop();
    throw error;
  }
});

afterEach(async ({ task }) => {
  if (task.result?.state !== "fail") return;
  cpSync(sandbox.path("editor/logs"), "e2e/output/logs", { recursive: true });
  await editor.screenshot(`failed - ${task.name.replace(/\W+/g, " ")}`);
});

function findInChat(name: string): Promise<unknown> {
  return editor.ask("invokeTool", "project_symbols_find", { name });
}

test("the package is under 1 MB", () => {
  expect(statSync("context-economy.vsix").size).toBeLessThan(1_000_000);
});

test("with no program it says how to install one, and does not take the workspace's", async () => {
  await expect.poll(editor.status).toBe("ctxe: not installed");
  await expect.poll(editor.notifications).toContain("pipx install .");
  await editor.screenshot("missing");
  expect(sandbox.hijacked).toBe(false);
});

test("it is active, and its menu opens, while the server has not answered", async () => {
  sandbox.write("hold", "");
  sandbox.install(programs.ctxe, "bin/ctxe");
  await editor.page.getByRole("button", { name: "Try Again" }).click();
  await expect.poll(editor.status).toBe("ctxe: starting");
  expect(await editor.ask("isActive", "context-economy.context-economy")).toBe(true);
  await editor.command("ctxe: Show Index Status");
  await editor.choose("Restart the server");
  sandbox.remove("hold");
  await expect.poll(editor.status).toMatch(INDEXED);
  expect(sandbox.hijacked).toBe(false);
});

test("it goes to a definition in another file", async () => {
  await editor.open("shop/cart.py:14:18");
  await editor.press("F12");
  await expect.poll(editor.tab).toBe("money.py");
  await expect.poll(editor.cursor).toBe("Ln 4, Col 5");
});

test("it lists the references in every file", async () => {
  await editor.command("Peek References");
  await expect.poll(() => editor.page.locator(".peekview-title .meta").innerText()).toContain("References (6)");
  await editor.press("Escape");
});

test("symbols are found live, in the server's order", async () => {
  await editor.command("ctxe: Find Symbol");
  await editor.type("Find Symbol", "add");
  await expect.poll(editor.rows).toEqual(["Cart.add", "add_tax"]);
  await editor.screenshot("find");
  await editor.type("Find Symbol", "receipt");
  await editor.press("Enter");
  await expect.poll(editor.tab).toBe("checkout.py");
  await expect.poll(editor.cursor).toBe("Ln 5, Col 1");
});

test("a function that was just typed is found unsaved", async () => {
  await editor.press("Control+End");
  await editor.page.keyboard.type("def gift_wrap(): ...");
  await editor.command("ctxe: Find Symbol");
  await editor.type("Find Symbol", "gift");
  await expect.poll(editor.rows).toEqual(["gift_wrap"]);
  await editor.press("Escape");
});

test("a killed server comes back, and knows the unsaved text", async () => {
  const killed = sandbox.serverId;
  process.kill(killed, "SIGKILL");
  await expect.poll(() => sandbox.serverId).not.toBe(killed);
  await expect.poll(editor.status).toMatch(INDEXED);
  await editor.command("ctxe: Find Symbol");
  await editor.type("Find Symbol", "gift");
  await expect.poll(editor.rows).toEqual(["gift_wrap"]);
  await editor.press("Escape");
  expect(await editor.notifications()).toBe("");
  await editor.command("File: Revert File");
});

test("importers, imports and the places for a task are listed", async () => {
  await editor.open("shop/cart.py");
  await editor.command("ctxe: What This File Imports");
  await expect.poll(editor.rows).toEqual(["shop/money.py", "dataclasses"]);
  await editor.press("Enter");
  await expect.poll(editor.tab).toBe("money.py");
  await editor.command("ctxe: Who Imports This File");
  await expect.poll(editor.rows).toEqual(["shop/cart.py", "shop/checkout.py", "shop/refunds.py"]);
  await editor.press("Escape");
  await editor.command("ctxe: Where to Look for a Task");
  await editor.type("plain words", "a refund has the wrong sign");
  await editor.press("Enter");
  await expect.poll(async () => (await editor.rows())[0]).toBe("shop/refunds.py");
  await editor.screenshot("where");
  await editor.press("Escape");
});

test("the side bar follows the file and the disk, and works from the keyboard", async () => {
  const current = await editor.view("Current File");
  await expect.poll(() => current.innerText()).toMatch(/Imported by\s*3[^]*cart\.py/);
  sandbox.write("shop/shop/reports.py", "import shop.money\n");
  await expect.poll(() => current.innerText()).toMatch(/Imported by\s*4/);
  await editor.open("shop/cart.py");
  await expect.poll(() => current.innerText()).toMatch(/checkout\.py[^]*Imports[^]*money\.py/);
  const hotspots = await editor.view("Hotspots");
  await expect.poll(() => hotspots.getByRole("treeitem").first().innerText()).toMatch(/money\.py\s*4 imports/);
  await editor.openFirstOf("Hotspots");
  await expect.poll(editor.tab).toBe("money.py");
});

test("the context card is open from the start, and follows the conversation", async () => {
  await editor.webview("No conversation to report on.");
  sandbox.converse("Read", 21_000, 45_000);
  const card = await editor.webview("45.0k / 200.0k tokens (22.5%)");
  sandbox.converse("Grep", 9000, 61_000);
  sandbox.converse("Bash", 32_000, 104_000);
  await card.getByText("104.0k / 200.0k tokens (52.0%)").waitFor();
  await card.getByRole("row", { name: "Tool results" }).waitFor();
  await card.getByRole("row", { name: /Bash 32\.0k turn 3/ }).waitFor();
  const [bar, filled] = await Promise.all([".bar", ".filled"].map((part) => card.locator(part).boundingBox()));
  expect((filled?.width ?? 0) / (bar?.width ?? 0)).toBeCloseTo(0.52, 2);
});

test("the card and the graph follow the theme", async () => {
  await editor.open("shop/cart.py:14:18");
  await editor.command("Show or Focus Hover");
  await editor.page.locator(".monaco-hover", { hasText: "The gross amount" }).waitFor();
  await editor.screenshot("dark");
  await editor.press("Escape");
  await editor.command("ctxe: Show Import Graph");
  const pages = [await editor.webview("Largest nodes"), await editor.webview("money.py")];
  const colour = (page: FrameLocator) => page.locator("body").evaluate("getComputedStyle(document.body).color");
  const dark = await Promise.all(pages.map(colour));
  await editor.page.emulateMedia({ colorScheme: "light" });
  for (const [index, page] of pages.entries()) await expect.poll(() => colour(page)).not.toBe(dark[index]);
  await editor.screenshot("light");
  await editor.page.locator(".tab.active .action-label").click();
});

test("a section folded from the keyboard stays folded as the conversation grows", async () => {
  const card = await editor.webview("Largest nodes");
  await card.getByText("By category").press("Enter");
  sandbox.converse(HOSTILE, 40_000, 150_000);
  await card.getByText("150.0k / 200.0k").waitFor();
  expect(await card.getByRole("row", { name: "Tool results" }).isVisible()).toBe(false);
});

test("hostile names of tools and files stay text", async () => {
  const card = await editor.webview(HOSTILE);
  expect(await card.locator("img").count()).toBe(0);
  sandbox.write(`shop/${HOSTILE_PATH}`, "def forgotten(): ...\n");
  const orphans = await editor.view("Orphans");
  await orphans.getByText(HOSTILE).waitFor();
  await editor.openFirstOf("Orphans");
  await expect.poll(editor.tab).toContain(HOSTILE);
  await editor.command("ctxe: Who Imports This File");
  await expect.poll(editor.notifications).toContain("(command:workbench.action.quit).py: 0 importers");
  expect(await editor.page.locator(".notification-list-item-message a").count()).toBe(0);
  await editor.command("Notifications: Clear All Notifications");
});

test("looking around saves nothing; the chat's tools do", async () => {
  await editor.view("Savings");
  const card = await editor.webview("No agent has called a tool");
  expect(await editor.ask("tools")).toEqual(expect.arrayContaining(contributes.languageModelTools.map((t) => t.name)));
  expect(await findInChat("receipt")).toContain("shop/checkout.py:5");
  await card.getByText("in 1 call,").waitFor();
  expect(await card.getByRole("list", { name: "Tokens saved by day" }).getByRole("listitem").count()).toBe(14);
  await expect(editor.ask("invokeTool", "project_imports", { file: "shop/mony.py" })).rejects.toThrow("did you mean");
  await editor.screenshot("savings");
});

test("a symbol, an outline and a map are copied, with their token counts", async () => {
  await editor.open("shop/cart.py:14:18");
  await editor.command("Copy for Agent: Symbol Under the Cursor");
  await expect.poll(editor.notifications).toMatch(/Copied add_tax: about \d+ tokens/);
  expect(await editor.ask("clipboard")).toContain("return round(cents * (1 + rate))");
  await editor.command("Copy for Agent: Outline of This File");
  await expect.poll(editor.notifications).toMatch(/outline of shop\/cart.py: about \d+ tokens/);
  expect(await editor.ask("clipboard")).toContain("total(self)");
  await editor.command("Copy for Agent: Map");
  await editor.type("overview", "");
  await editor.press("Enter");
  await expect.poll(editor.notifications).toMatch(/Copied the map: about \d+ tokens/);
  expect(await editor.ask("clipboard")).toContain("money.py");
  await editor.command("Notifications: Clear All Notifications");
});

async function pickFile(command: string, dialog: string, file: string): Promise<void> {
  await editor.command(command);
  await editor.type(dialog, `${sandbox.project}/data/`);
  await editor.choose(file);
}

test("a JSON file is paged by the repository's maxHits, down to a value", async () => {
  await pickFile("ctxe: Page Through a JSON File", "Page Through a JSON File", "orders.json");
  await editor.choose("a/b");
  await editor.choose("Next page");
  await expect.poll(editor.listText).toContain("orders.json/a~1b: array, page 2");
  expect((await editor.rows()).slice(0, 4)).toEqual(["Next page", "Previous page", "Up", "50"]);
  await editor.screenshot("json");
  await editor.choose("order 51");
  await expect.poll(editor.rows).toEqual(["Up", "id", "note"]);
  await editor.choose("order 51");
  await editor.page.locator(".view-line", { hasText: /^"order.51"$/ }).waitFor();
});

test("a large file is read in slices, and searched", async () => {
  await pickFile("ctxe: Read a Slice of a File", "Read a Slice", "server.log");
  await editor.choose("The start");
  await expect.poll(editor.tab).toContain("bytes 0–4,096 of 5,036,027");
  await editor.command("ctxe: Next Slice");
  await expect.poll(editor.tab).toContain("bytes 4,096–8,192");
  await editor.command("ctxe: Find in the Whole File");
  await editor.type("any letter case", "NEEDLE");
  await editor.press("Enter");
  await expect.poll(() => editor.ask("selection")).toBe("Needle");
  await editor.screenshot("slice");
  await editor.command("ctxe: Find Next in the Whole File");
  await expect.poll(() => editor.ask("selection")).toBe("needle");
});

test("the import graph opens in a panel", async () => {
  await editor.command("ctxe: Show Import Graph");
  await expect.poll(editor.tab).toBe("Imports in shop");
  const graph = await editor.webview(HOSTILE_PATH);
  const policy = await graph.locator('meta[http-equiv="Content-Security-Policy" i]').getAttribute("content");
  expect(policy).toContain("default-src 'none'");
  expect(await graph.locator("img").count()).toBe(0);
  await editor.page.emulateMedia({ colorScheme: "dark" });
  await graph.locator("body.vscode-dark").waitFor();
  await editor.screenshot("graph");
  await editor.command("View: Close All Editors");
});

test("a setting reaches the server, and can be taken back after a restart", async () => {
  await editor.ask("configure", "ctxe.exclude", ["refunds.py"]);
  await expect.poll(() => findInChat("refund")).toContain("No match");
  await editor.command("ctxe: Restart Server");
  await editor.command("ctxe: Refresh Index");
  await expect.poll(editor.notifications).toContain("The index is up to date");
  expect(await findInChat("refund")).toContain("No match");
  await editor.ask("configure", "ctxe.exclude", null);
  await expect.poll(() => findInChat("refund")).toContain("shop/refunds.py");
});

test("the machine's setting chooses the program, and one that keeps failing is given up", async () => {
  sandbox.write("elsewhere/broken", "#!/bin/sh\necho 'No module named pygls' >&2\nexit 1\n");
  await editor.ask("configure", "ctxe.path", sandbox.path("elsewhere/broken"));
  await expect.poll(editor.status).toBe("ctxe: stopped");
  await expect.poll(editor.notifications).toContain("No module named pygls");
  await editor.ask("configure", "ctxe.path", null);
  await expect.poll(editor.status).toMatch(INDEXED);
  await editor.command("Notifications: Clear All Notifications");
});

test("TypeScript is navigated while the editor's own support is off", async () => {
  await editor.open("web/page.ts:3:25");
  await editor.press("F12");
  await expect.poll(editor.tab).toBe("price.ts");
  await expect.poll(() => editor.ask("documentSymbols")).toEqual(["formatPrice"]);
  expect(await editor.ask("isActive", BUILT_IN_TYPESCRIPT)).toBe(false);
});

test("beside the editor's own support nothing appears twice, unless the user chooses so", async () => {
  await editor.command("Workspaces: Manage Workspace Trust");
  await editor.page
    .getByRole("button", { name: /^Trust\b/ })
    .first()
    .click();
  await editor.page.getByText("You trust this folder").first().waitFor();
  await editor.reload();
  await editor.open("web/price.ts:4");
  await expect.poll(() => editor.ask("isActive", BUILT_IN_TYPESCRIPT)).toBe(true);
  await editor.page.keyboard.type("export const giftCard = 1;");
  await expect.poll(() => findInChat("giftCard")).toContain("web/price.ts:4");
  await expect.poll(() => editor.ask("documentSymbols")).toEqual(["formatPrice", "giftCard"]);
  await expect.poll(() => editor.ask("workspaceSymbols", "giftCard")).toBe(1);
  expect(sandbox.hijacked).toBe(false);

  await editor.command("ctxe: Choose Languages for Navigation");
  await editor.choose("TypeScript");
  await editor.screenshot("languages");
  await editor.press("Enter");
  await expect.poll(() => findInChat("giftCard")).toContain("web/price.ts:4");
  await editor.open("web/page.ts");
  await expect.poll(() => editor.ask("documentSymbols")).toEqual(["label", "label"]);
});

test("a long scan shows its progress", async () => {
  await expect.poll(editor.status).toMatch(INDEXED);
  const statuses = await editor.recordStatus();
  for (let part = 0; part < 2000; part++) sandbox.write(`parts/part_${part}.py`, `def make_${part}(): ...\n`);
  renameSync(sandbox.path("parts"), sandbox.path("shop/parts"));
  await expect.poll(editor.status).toMatch(/^ctxe: 2,0\d\d files$/);
  expect(await statuses()).toMatch(/indexing \d+%/);
});
