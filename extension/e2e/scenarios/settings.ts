import { beforeAll, describe, expect, test } from "vitest";
import { editor, findInChat, INDEXED, sandbox, startAfresh } from "../session";

describe("settings", () => {
  beforeAll(startAfresh);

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

  test("a wrong path gives one error, which leads to the setting and goes once that is right", async () => {
    await editor.clearNotifications();
    for (const wrong of ["/nowhere/ct", "/nowhere/ctxe"]) {
      await editor.ask("configure", "ctxe.path", wrong);
      await expect.poll(editor.notifications).toContain(`${wrong},`);
    }
    await editor.command("ctxe: Refresh Index");
    await expect.poll(editor.notifications).toMatch(/^.*\/nowhere\/ctxe.*$/);
    await editor.page.locator(".notification-list-item-message").getByText("Set Path").click();
    const field = editor.page.locator('.settings-editor [data-key="ctxe.path"] input');
    await expect.poll(() => field.inputValue()).toBe("/nowhere/ctxe");
    await editor.screenshot("path");
    await field.fill(sandbox.path("bin/ctxe"));
    await expect.poll(editor.status).toMatch(INDEXED);
    await expect.poll(editor.notifications).toBe("");
    await editor.ask("command", "workbench.action.closeActiveEditor");
  });

  test("the machine's setting chooses the program, and one that keeps failing is given up", async () => {
    sandbox.write("elsewhere/broken", "#!/bin/sh\necho 'No module named pygls' >&2\nexit 1\n");
    await editor.ask("configure", "ctxe.path", sandbox.path("elsewhere/broken"));
    await expect.poll(editor.status).toBe("ctxe: stopped");
    await expect.poll(editor.notifications).toContain("No module named pygls");
    await editor.ask("configure", "ctxe.path", null);
    await expect.poll(editor.status).toMatch(INDEXED);
    await expect.poll(editor.notifications).toBe("");
  });
});
