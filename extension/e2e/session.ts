// The one editor that all scenarios share.
import { cpSync, existsSync } from "node:fs";
import { chromium } from "playwright-core";
import { afterEach, beforeAll, vi } from "vitest";
import { startCodeServer } from "./codeServer";
import { Editor } from "./editor";
import { PATIENCE_MS } from "./patience";
import { findPrograms } from "./programs";
import { Sandbox } from "./sandbox";

export const INDEXED = /^ctxe: [\d,]+ files$/;
const BROWSER_FLAGS = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];

export const programs = findPrograms();
export const sandbox = new Sandbox();
export let editor: Editor;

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
  await editor.press("Escape");
});

export function findInChat(name: string): Promise<unknown> {
  return editor.ask("invokeTool", "project_symbols_find", { name });
}

/** A running server and no open editor, whichever scenarios came before. */
export async function startAfresh(): Promise<void> {
  await statusIs(/^ctxe: /);
  if (!existsSync(sandbox.path("bin/ctxe"))) {
    sandbox.install(programs.ctxe, "bin/ctxe");
    await editor.ask("command", "ctxe.restartServer");
  }
  await statusIs(INDEXED);
  await editor.ask("command", "workbench.action.closeAllEditors");
  await editor.clearNotifications();
}

async function statusIs(pattern: RegExp): Promise<void> {
  await vi.waitUntil(async () => pattern.test(await editor.status()), { timeout: PATIENCE_MS, interval: 200 });
}
