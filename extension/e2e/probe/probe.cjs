// Answers the test's questions, which come as files in a folder, with what the editor's API says.
const { existsSync, readFileSync, renameSync, rmSync, writeFileSync } = require("node:fs");
const { join } = require("node:path");
const { env } = require("node:process");
const { setInterval } = require("node:timers");
const vscode = require("vscode");

const run = vscode.commands.executeCommand;

const QUESTIONS = {
  isActive: (id) => vscode.extensions.getExtension(id)?.isActive ?? false,
  command: async (id) => void (await run(id)),
  setting: (name) => vscode.workspace.getConfiguration().inspect(name).globalValue,
  clipboard: () => vscode.env.clipboard.readText(),
  selection() {
    const editor = vscode.window.activeTextEditor;
    return editor?.document.getText(editor.selection);
  },
  tools: () => vscode.lm.tools.map(({ name }) => name),
  invokeTool: async (name, input) => (await vscode.lm.invokeTool(name, { input })).content[0].value,
  configure: (name, value) => vscode.workspace.getConfiguration().update(name, value ?? undefined, true),
  workspaceSymbols: async (query) => (await run("vscode.executeWorkspaceSymbolProvider", query)).length,
  documentSymbols: async () =>
    (await run("vscode.executeDocumentSymbolProvider", vscode.window.activeTextEditor.document.uri))?.map(
      ({ name }) => name,
    ) ?? [],
};

async function answerNext() {
  const [question, draft, answer] = ["question", "draft", "answer"].map((name) => join(env.PROBE_FOLDER, name));
  if (!existsSync(question)) return;
  const [name, ...values] = JSON.parse(readFileSync(question, "utf8"));
  rmSync(question);
  try {
    writeFileSync(draft, JSON.stringify({ value: await QUESTIONS[name](...values) }));
  } catch (error) {
    writeFileSync(draft, JSON.stringify({ error: error.message }));
  }
  renameSync(draft, answer);
}

exports.activate = () => void setInterval(answerNext, 50);
