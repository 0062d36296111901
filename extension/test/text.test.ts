import { expect, test } from "vitest";
import { tokens, withoutIcons, withoutLinks } from "../src/text";

test("tokens are rounded as in the server's report, losses too", () => {
  const counts = [999, 1150, 1250, 999_950, 1_000_000, -1250];
  expect(counts.map(tokens)).toEqual(["999", "1.1k", "1.3k", "1000.0k", "1.00M", "-1.3k"]);
});

test("icons and links are broken by a character that cannot be seen", () => {
  const name = "$(bug)$(bug) [a](command:x)[b](https://example.com)";
  const shown = withoutLinks(withoutIcons(name));
  expect(shown).not.toMatch(/[$\]]\(/);
  expect(shown.replaceAll("\u200b", "")).toBe(name);
});
