import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import type { Sandbox } from "./sandbox";

const SETTINGS = {
  "security.workspace.trust.startupPrompt": "never",
  "security.workspace.trust.banner": "never",
  // So that trusting the folder brings in a second server for one language.
  "extensions.supportUntrustedWorkspaces": { "vscode.typescript-language-features": { supported: false } },
  "window.autoDetectColorScheme": true,
  "window.commandCenter": false,
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.reduceMotion": "on",
  "workbench.quickOpen.closeOnFocusLost": false,
  "files.autoSave": "off",
  "editor.minimap.enabled": false,
  "editor.quickSuggestions": { other: "off" },
  // The built-in extensions would go online, whatever the command line says.
  "telemetry.telemetryLevel": "off",
  "json.schemaDownload.enable": false,
  "npm.fetchOnlinePackageInfo": false,
  "typescript.disableAutomaticTypeAcquisition": true,
  "extensions.ignoreRecommendations": true,
};

/** Installs the package and the probe in a new editor, and serves it on a free port of the loopback. */
export async function startCodeServer(program: string, sandbox: Sandbox) {
  const env = sandbox.environment;
  // A code-server from conda-forge takes the first Node.js on PATH, and needs the one that came with it.
  const node = join(dirname(program), "node");
  symlinkSync(existsSync(node) ? node : process.execPath, sandbox.path("bin/node"));
  const folders = ["--user-data-dir", sandbox.path("editor"), "--extensions-dir", sandbox.path("extensions")];
  sandbox.write("editor/User/settings.json", JSON.stringify(SETTINGS));
  cpSync("e2e/probe", sandbox.path("extensions/context-economy.probe-0.0.0"), { recursive: true });
  execFileSync(program, [...folders, "--install-extension", "context-economy.vsix"], { env });

  const flags = ["--auth=none", "--bind-addr=127.0.0.1:0", "--disable-telemetry", "--disable-update-check"];
  const child = spawn(program, [...folders, ...flags], { env, detached: true, stdio: ["ignore", "pipe", "ignore"] });
  const exited = once(child, "exit");
  const address = await new Promise<string>((resolve, reject) => {
    createInterface(child.stdout).on("line", (line) => {
      const [found] = /http:\/\/127\.0\.0\.1:\d+/.exec(line) ?? [];
      if (found) resolve(found);
    });
    exited.then(() => reject(new Error("code-server ended before it listened.")), reject);
  });

  async function stop(): Promise<void> {
    // The whole group, which holds the extension host and the language server.
    if (child.pid) process.kill(-child.pid, "SIGKILL");
    await exited;
  }

  return { address, stop };
}
