import { beforeAll, describe, expect, test } from "vitest";
import { editor, findInChat, sandbox, startAfresh } from "../session";

const BUILT_IN_TYPESCRIPT = "vscode.typescript-language-features";

describe("other extensions", () => {
  beforeAll(startAfresh);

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

  test("a choice that is undone is auto again", async () => {
    expect(await editor.ask("setting", "ctxe.navigation.typescript")).toBe("on");
    await editor.command("ctxe: Choose Languages for Navigation");
    await editor.choose("TypeScript");
    await editor.press("Enter");
    await expect.poll(() => editor.ask("setting", "ctxe.navigation.typescript")).toBeUndefined();
    await editor.open("web/price.ts");
    await editor.command("File: Revert File");
  });
});
