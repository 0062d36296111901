// Which languages ctxe navigates. They are told by file extension, as the server tells them: the editor has no
// name for some of them until another extension is installed.
import table from "../languages.json";

export interface Language {
  name: string;
  label: string;
  extensions: string[];
  /** Extensions that bring their own navigation. */
  servedBy: string[];
}

type Setting = "auto" | "on" | "off";

export interface Choice {
  language: Language;
  setting: Setting;
  on: boolean;
  /** The enabled extension that also serves the language. */
  rival: string | undefined;
}

export const LANGUAGES: Language[] = Object.entries(table).map(([name, language]) => ({ name, ...language }));

export function choices(settingOf: (language: string) => unknown, isEnabled: (id: string) => boolean): Choice[] {
  return LANGUAGES.map((language) => {
    const given = settingOf(language.name);
    const setting = given === "on" || given === "off" ? given : "auto";
    const rival = language.servedBy.find(isEnabled);
    return { language, setting, rival, on: setting === "auto" ? rival === undefined : setting === "on" };
  });
}

/** `auto` wherever that gives what the user chose, so that a choice that is undone leaves nothing behind. */
export function settingFor({ rival }: Choice, on: boolean): Setting {
  return on === (rival === undefined) ? "auto" : on ? "on" : "off";
}

export function holds(languages: Language[], path: string): boolean {
  return languages.some(({ extensions }) => extensions.some((extension) => path.endsWith(`.${extension}`)));
}

export function selectorOf(languages: Language[]): { scheme: string; pattern: string }[] {
  return languages.map(({ extensions }) => ({ scheme: "file", pattern: `**/*.{${extensions.join(",")}}` }));
}
