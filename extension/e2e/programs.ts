import which from "which";

function find(variable: string, names: string[], howToInstall: string): string {
  const given = process.env[variable];
  const candidates = given ? [given] : names;
  const found = candidates.map((name) => which.sync(name, { nothrow: true })).find(Boolean);
  if (found) return found;
  throw new Error(`Cannot find ${candidates.join(" or ")}. ${howToInstall}, then put it on PATH or in ${variable}.`);
}

export function findPrograms() {
  return {
    codeServer: find("CODE_SERVER", ["code-server"], "Run `micromamba create -p DIR -c conda-forge code-server`"),
    chromium: find("CHROMIUM", ["chromium", "chromium-browser", "google-chrome"], "Run `apt-get install chromium`"),
    ctxe: find("CTXE", ["ctxe"], "Run `pip install -e .` at the top of the repository"),
  };
}
