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

export interface Choice {
  language: Language;
  on: boolean;
  /** The enabled extension that also serves the language. */
  rival: string | undefined;
}

export const LANGUAGES: Language[] = Object.entries(table).map(([name, language]) => ({ name, ...language }));

export function choices(settingOf: (language: string) => unknown, isEnabled: (id: string) => boolean): Choice[] {
  return LANGUAGES.map((language) => {
    const setting = settingOf(language.name);
    const rival = language.servedBy.find(isEnabled);
    return { language, rival, on: setting === "on" || (setting !== "off" && rival === undefined) };
  });
}

export function holds(languages: Language[], path: string): boolean {
  return languages.some(({ extensions }) => extensions.some((extension) => path.endsWith(`.${extension}`)));
}

export function selectorOf(languages: Language[]): { scheme: string; pattern: string }[] {
  return languages.map(({ extensions }) => ({ scheme: "file", pattern: `**/*.{${extensions.join(",")}}` }));
}
