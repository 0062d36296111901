import { expect, test } from "vitest";
import { tokens, withoutCalls, withoutIcons, withoutLinks } from "../src/text";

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

test.each([
  ['the root has no key x; list its keys: project_json_read {"path":"a;b"}', "the root has no key x"],
  ['a.py: 3 importers\n2 more: project_imports {"limit":3}\nlast', "a.py: 3 importers\n2 more\nlast"],
  [
    "file project_map.py does not exist; did you mean map.py?",
    "file project_map.py does not exist; did you mean map.py?",
  ],
])("a person is not told to paste a call: %j", (text, shown) => {
  expect(withoutCalls(text)).toBe(shown);
});
