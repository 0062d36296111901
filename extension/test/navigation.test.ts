import { expect, test } from "vitest";
import { choices, holds, LANGUAGES, settingFor } from "../src/server/navigation";

function navigated(settings: Record<string, string>, enabled: string[]): string[] {
  return choices(
    (name) => settings[name] ?? "auto",
    (id) => enabled.includes(id),
  ).flatMap(({ language, on }) => (on ? [language.name] : []));
}

test("with no other extension every language is navigated", () => {
  expect(navigated({}, ["esbenp.prettier-vscode"])).toHaveLength(LANGUAGES.length);
});

test("by default a language is left to an extension that serves it, and the others are kept", () => {
  const names = navigated({}, ["vscode.typescript-language-features"]);
  expect(LANGUAGES.map(({ name }) => name).filter((name) => !names.includes(name))).toEqual([
    "typescript",
    "javascript",
  ]);
});

test("the user's choice wins both ways", () => {
  const names = navigated({ go: "on", rust: "off" }, ["golang.go"]);
  expect(names).toContain("go");
  expect(names).not.toContain("rust");
});

test("a file belongs to a language by its whole extension", () => {
  const c = LANGUAGES.filter(({ name }) => name === "c");
  expect(["/a.c", "/a.cc", "/a.c/readme", "/misc"].filter((path) => holds(c, path))).toEqual(["/a.c"]);
});

test("a choice that auto would make is stored as auto", () => {
  const all = choices(
    () => "on",
    (id) => id === "golang.go",
  );
  const stored = (name: string) =>
    all
      .filter(({ language }) => language.name === name)
      .flatMap((choice) => [settingFor(choice, true), settingFor(choice, false)]);
  expect([stored("go"), stored("rust")]).toEqual([
    ["on", "auto"],
    ["auto", "off"],
  ]);
});
