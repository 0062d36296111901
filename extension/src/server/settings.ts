import type { WorkspaceConfiguration } from "vscode";
import { contributes } from "../../package.json";

export type Settings = Record<string, unknown>;

const DECLARED = contributes.configuration
  .filter(({ title }) => title === "Server")
  .flatMap(({ properties }) => Object.entries(properties) as [string, { scope: string }][]);

/** The server's settings that the user has set. A default sent from here would override the root's `.ctxe.toml`. */
export function chosenSettings(configuration: Pick<WorkspaceConfiguration, "inspect">): Settings {
  const settings: Settings = {};
  for (const [key, { scope }] of DECLARED) {
    const name = key.slice("ctxe.".length);
    const values = configuration.inspect(name);
    const value = scope === "machine" ? values?.globalValue : (values?.workspaceValue ?? values?.globalValue);
    if (value !== undefined && value !== null) settings[name] = value;
  }
  return settings;
}

/** The server lays later settings over those that it started with, so only a new start takes one of those back. */
export function withdrawsAny(atStart: Settings, now: Settings): boolean {
  return Object.keys(atStart).some((name) => !(name in now));
}
