import { expect, test } from "vitest";
import { chosenSettings, withdrawsAny } from "../src/server/settings";

function chosen(user: Record<string, unknown>, workspace: Record<string, unknown> = {}) {
  const inspect = (key: string) => ({ key, defaultValue: 1, globalValue: user[key], workspaceValue: workspace[key] });
  return chosenSettings({ inspect } as Parameters<typeof chosenSettings>[0]);
}

test("neither defaults nor the extension's own settings are sent", () => {
  expect(chosen({ path: "/bin/ctxe", "navigation.python": "off" })).toEqual({});
});

test("false, zero and empty values are sent, the workspace's over the user's", () => {
  const workspace = { savingsEnabled: false, historyMaxRows: 0, skipDirs: [] };
  expect(chosen({ savingsEnabled: true, maxHits: 7 }, workspace)).toEqual({ ...workspace, maxHits: 7 });
});

test("a workspace cannot say where the server reads or writes", () => {
  const workspace = { cacheDir: "/a", logFile: "/b", allowedRoots: ["/"] };
  expect(chosen({ cacheDir: "/mine" }, workspace)).toEqual({ cacheDir: "/mine" });
});

test("only taking back a setting of the start needs a new start", () => {
  expect(withdrawsAny({ maxHits: 7 }, { maxHits: 8, exclude: [] })).toBe(false);
  expect(withdrawsAny({ maxHits: 7 }, { exclude: [] })).toBe(true);
});
