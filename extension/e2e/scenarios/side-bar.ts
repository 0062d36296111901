import { utimesSync } from "node:fs";
import { type FrameLocator } from "playwright-core";
import { beforeAll, describe, expect, test } from "vitest";
import { contributes } from "../../package.json";
import { HOSTILE, HOSTILE_PATH } from "../sandbox";
import { editor, findInChat, sandbox, startAfresh } from "../session";

describe("side bar", () => {
  beforeAll(startAfresh);

  test("the side bar follows the file and the disk, and works from the keyboard", async () => {
    await editor.open("shop/money.py");
    const current = await editor.view("Current File");
    await expect.poll(() => current.innerText()).toMatch(/Imported by\s*3[^]*cart\.py/);
    sandbox.write("shop/shop/reports.py", "import shop.money\n");
    await expect.poll(() => current.innerText()).toMatch(/Imported by\s*4/);
    await editor.open("shop/cart.py");
    await expect.poll(() => current.innerText()).toMatch(/checkout\.py[^]*Imports[^]*money\.py/);
    const hotspots = await editor.view("Hotspots");
    await expect.poll(() => hotspots.getByRole("treeitem").first().innerText()).toMatch(/money\.py\s*imported 4 times/);
    await editor.openFirstOf("Hotspots");
    await expect.poll(editor.tab).toBe("money.py");
  });

  test("the context card is open from the start, and follows the conversation", async () => {
    await editor.view("Context Window");
    await editor.webview("Start Claude Code, Codex or DeepSeek Harness in this folder");
    sandbox.converse("Read", 1000, 9000, sandbox.path(""));
    const longAgo = new Date(Date.now() - 200.5 * 86_400_000);
    utimesSync(sandbox.logOf(sandbox.path("")), longAgo, longAgo);
    await (await editor.webview("200 days ago")).getByText(`parent folder ${sandbox.path("")}`).waitFor();
    await editor.screenshot("old");
    sandbox.converse("Read", 21_000, 45_000);
    const card = await editor.webview("45.0k / 200.0k tokens (22.5%)");
    expect(await card.locator(".warning").count()).toBe(0);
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
    expect(await orphans.innerText()).toContain("Not confirmed as orphans");
    expect(await orphans.innerText()).not.toContain("__init__");
    await editor.screenshot("orphans");
    await editor.openFirstOf("Orphans");
    await expect.poll(editor.tab).toContain(HOSTILE);
    await editor.command("ctxe: Who Imports This File");
    await expect.poll(editor.notifications).toContain("(command:workbench.action.quit).py: 0 importers");
    expect(await editor.page.locator(".notification-list-item-message a").count()).toBe(0);
    await editor.clearNotifications();
  });

  test("looking around saves nothing; the chat's tools do", async () => {
    await editor.view("Savings");
    const card = await editor.webview("No agent has called a tool");
    expect(await editor.ask("tools")).toEqual(
      expect.arrayContaining(contributes.languageModelTools.map((t) => t.name)),
    );
    expect(await findInChat("receipt")).toContain("shop/checkout.py:5");
    await card.getByText("in 1 call, against").waitFor();
    expect(await card.getByRole("list", { name: "Tokens saved by day" }).getByRole("listitem").count()).toBe(14);
    await expect(editor.ask("invokeTool", "project_imports", { file: "shop/mony.py" })).rejects.toThrow("did you mean");
    await editor.screenshot("savings");
  });

  test("a narrow side bar cuts no name", async () => {
    await editor.fold("Current File", "Hotspots", "Orphans");
    await editor.resizeSideBar(174);
    const cut =
      "[...document.querySelectorAll('th, body')].filter((cell) => cell.scrollWidth > cell.clientWidth).length";
    for (const name of ["symbols find", "Largest nodes"]) {
      const body = (await editor.webview(name)).locator("body");
      await expect.poll(() => body.evaluate("innerWidth")).toBeLessThan(180);
      expect(await body.evaluate(cut)).toBe(0);
    }
    await editor.screenshot("narrow");
    await editor.resizeSideBar(300);
    await editor.fold("Savings", "Context Window");
  });
});
