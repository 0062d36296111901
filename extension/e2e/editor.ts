// The editor in a browser, driven as a user drives it.
import { readFileSync, renameSync } from "node:fs";
import type { FrameLocator, Locator, Page } from "playwright-core";
import { vi } from "vitest";
import { PATIENCE_MS } from "./patience";
import type { Sandbox } from "./sandbox";

const STATUS = '[id="context-economy.context-economy.status"]';

export class Editor {
  constructor(
    readonly page: Page,
    private readonly sandbox: Sandbox,
  ) {}

  async command(title: string): Promise<void> {
    await this.palette(`>${title}`);
    await this.choose(title);
  }

  async reload(): Promise<void> {
    await Promise.all([this.page.waitForEvent("load"), this.command("Developer: Reload Window")]);
    await this.page.locator(STATUS).waitFor();
  }

  /** Opens `file`, `file:line` or `file:line:column`. */
  async open(place: string): Promise<void> {
    const name = place.replace(/^.*\/|:.*$/g, "");
    await this.palette(place);
    await this.choose(name);
    await this.page.locator(".tab.active", { hasText: name }).waitFor();
    await this.page.locator(`.monaco-editor.focused[data-uri$="${name}"]`).waitFor();
  }

  /** Runs a command that asks for a file, and gives it one from the project's data. */
  async pickFile(command: string, file: string): Promise<void> {
    await this.command(`ctxe: ${command}`);
    // The dialog fills in its own folder once it has listed that.
    await this.list.getByText("..", { exact: true }).waitFor();
    await this.type(command.replace(/ of a File$/, ""), `${this.sandbox.project}/data/`);
    await this.choose(file);
  }

  /** Types into the list or prompt that has these words in its title or message. */
  async type(where: string, text: string): Promise<void> {
    await this.list.filter({ hasText: where }).waitFor();
    await this.input.fill(text);
  }

  async choose(row: string): Promise<void> {
    await this.list.locator(".monaco-list-row", { hasText: row }).first().click();
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  async clearNotifications(): Promise<void> {
    await this.ask("command", "notifications.clearAll");
  }

  /** Drags the side bar's edge. */
  async resizeSideBar(width: number): Promise<void> {
    const box = await this.page.locator(".part.sidebar").boundingBox();
    if (!box) throw new Error("The side bar is closed.");
    await this.page.mouse.move(box.x + box.width, box.y + 17);
    await this.page.mouse.down();
    await this.page.mouse.move(box.x + width, box.y + 17, { steps: 3 });
    await this.page.mouse.up();
  }

  /** Opens a view of the side bar and gives it the focus. */
  async view(name: string): Promise<Locator> {
    await this.command(`Focus on ${name} View`);
    return this.pane(name);
  }

  async fold(...names: string[]): Promise<void> {
    for (const name of names) {
      const header = this.pane(name).locator(".pane-header.expanded .title");
      if (await header.count()) await header.click();
    }
  }

  /** Opens a list's first row from the keyboard. A list takes the focus only once it has rows. */
  async openFirstOf(name: string): Promise<void> {
    await this.pane(name).getByRole("treeitem").first().waitFor();
    await this.view(name);
    await this.pane(name).locator(".monaco-list:focus").waitFor();
    await this.press("Home", "Enter");
  }

  pane(name: string): Locator {
    return this.page.locator(".pane", { has: this.page.locator(".pane-header", { hasText: name }) });
  }

  /** The pages of the cards and panels that show this text. */
  async webviews(text: string): Promise<FrameLocator[]> {
    const found = [];
    for (const outer of await this.page.locator("iframe.webview").all()) {
      const frame = outer.contentFrame().frameLocator("#active-frame");
      if (
        await frame
          .getByText(text)
          .count()
          .catch(() => 0)
      )
        found.push(frame);
    }
    return found;
  }

  webview(text: string): Promise<FrameLocator> {
    return vi.waitFor(
      async () => {
        const [frame] = await this.webviews(text);
        if (!frame) throw new Error(`No page shows ${text}`);
        return frame;
      },
      { timeout: PATIENCE_MS, interval: 200 },
    );
  }

  readonly rows = (): Promise<string[]> =>
    this.list.locator(".quick-input-list-row:first-child .label-name:visible").allInnerTexts();
  readonly focusedRow = (): Promise<string> =>
    this.list.locator(".monaco-list-row.focused .label-name").first().innerText();
  readonly listText = (): Promise<string> => this.list.innerText();
  readonly status = (): Promise<string> => this.text(STATUS);
  readonly cursor = (): Promise<string> => this.text('[id="status.editor.selection"]');
  readonly tab = (): Promise<string> => this.text(".tab.active");
  readonly notifications = (): Promise<string> => this.text(".notification-list-item-message");

  /** Starts to note what the status bar item says, however briefly, and returns a reader of the notes. */
  async recordStatus(): Promise<() => Promise<string>> {
    await this.page.evaluate(`{
      const item = document.querySelector('${STATUS}');
      globalThis.statuses = "";
      new MutationObserver(() => (statuses += item.textContent + "\\n")).observe(item, { subtree: true, childList: true });
    }`);
    return () => this.page.evaluate<string>("statuses");
  }

  /** Asks the probe extension. */
  async ask(...question: unknown[]): Promise<unknown> {
    this.sandbox.write("probe/asking", JSON.stringify(question));
    renameSync(this.sandbox.path("probe/asking"), this.sandbox.path("probe/question"));
    const answer = await vi.waitFor(() => readFileSync(this.sandbox.path("probe/answer"), "utf8"), PATIENCE_MS);
    this.sandbox.remove("probe/answer");
    const { value, error } = JSON.parse(answer) as { value?: unknown; error?: string };
    if (error !== undefined) throw new Error(error);
    return value;
  }

  async screenshot(name: string): Promise<void> {
    // Away from anything that has a tooltip.
    await this.page.mouse.move(0, 0);
    await this.page.locator(".workbench-hover:visible").waitFor({ state: "hidden" });
    await this.page.screenshot({ path: `e2e/output/${name}.png` });
  }

  /** A card that has the focus and is still loading drops the key, which is then pressed again. */
  private async palette(text: string): Promise<void> {
    await vi.waitFor(async () => {
      await this.page.keyboard.press("F1");
      await this.input.fill(text, { timeout: PATIENCE_MS / 6 });
    }, PATIENCE_MS);
  }

  private get list(): Locator {
    return this.page.locator(".quick-input-widget:visible");
  }

  private get input(): Locator {
    return this.list.locator(".quick-input-box input");
  }

  private async text(selector: string): Promise<string> {
    return (await this.page.locator(selector).allInnerTexts()).join("\n").trim();
  }
}
