// A folder that holds all that the test's editor and server read and write: a project, a home, a conversation.
import { execFileSync } from "node:child_process";
import { appendFileSync, existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

/** Markup, an icon and a command link, were it anything but text. */
export const HOSTILE = "<img src=x onerror=alert(1)>$(bug)[run](command:workbench.action.quit)";
export const HOSTILE_PATH = `old/${HOSTILE}.py`;

const PROJECT = {
  "shop/__init__.py": "",
  "shop/money.py": `"""Amounts in cents."""


def add_tax(cents: int, rate: float = 0.2) -> int:
    """The gross amount, rounded to a cent.

    :param cents: the net amount
    :param rate: 0.2 for 20%
    """
    return round(cents * (1 + rate))


def tax(cents: int) -> int:
    return add_tax(cents) - cents
`,
  "shop/cart.py": `from dataclasses import dataclass, field

from shop.money import add_tax


@dataclass
class Cart:
    prices: list[int] = field(default_factory=list)

    def add(self, cents: int) -> None:
        self.prices.append(cents)

    def total(self) -> int:
        return add_tax(sum(self.prices))
`,
  "shop/checkout.py": `from shop.cart import Cart
from shop.money import tax


def receipt(cart: Cart) -> str:
    return f"{cart.total()} ({tax(sum(cart.prices))} tax)"
`,
  "shop/refunds.py": "from shop.money import add_tax\n\n\ndef refund(cents):\n    return -add_tax(cents)\n",
  "shop/units.py": `from typing import overload

from shop import refunds

LOW, HIGH = 1, 99


@overload
def scale(amount: int) -> int: ...
@overload
def scale(amount: str) -> str: ...
def scale(amount):
    return amount * HIGH


scale(refunds.refund(1))
`,
  "notes.txt": "Ship on Friday.\n",
  "web/price.ts": "export function formatPrice(cents: number): string {\n  return (cents / 100).toFixed(2);\n}\n",
  "web/page.ts": 'import { formatPrice } from "./price";\n\nexport const label = formatPrice(250);\n',
  "data/orders.json": JSON.stringify({ "a/b": Array.from({ length: 500 }, (_, id) => ({ id, note: `order ${id}` })) }),
  "data/server.log": `${"café ok\r\n".repeat(500_000)}é Needle one\r\n${"ok\r\n".repeat(9000)}needle two\r\n`,
  ".venv/pyvenv.cfg": "version = 3.11.2\n",
  ".venv/lib/python3.11/site-packages/postage/__init__.py": "from postage.rates import weigh\n",
  ".venv/lib/python3.11/site-packages/postage/rates.py": "BASE = 90\n\n\ndef weigh(grams):\n    return BASE + grams\n",
  "shop/shipping.py": "from postage import weigh\n\nLETTER = weigh(20)\n",
  ".gitignore": ".venv\ndata\n",
  ".ctxe.toml": "maxHits = 50\n",
};

export class Sandbox {
  private readonly folder = realpathSync(mkdtempSync(join(tmpdir(), "ctxe-e2e-")));
  readonly project = this.path("shop");
  private records = 0;

  readonly environment = {
    PATH: `${this.path("bin")}:/usr/bin:/bin`,
    HOME: this.path("home"),
    CTXE_HOME: this.path("ctxe"),
    CLAUDE_CONFIG_DIR: this.path("claude"),
    CODEX_HOME: this.path("codex"),
    DSH_HOME: this.path("dsh"),
    PROBE_FOLDER: this.path("probe"),
    EXTENSIONS_GALLERY: "{}",
  };

  constructor() {
    for (const folder of ["bin", "home", "probe"]) mkdirSync(this.path(folder));
    // The editor takes PATH from a login shell, where the system's profile may have replaced it.
    this.write("home/.profile", `PATH='${this.environment.PATH}'\n`);
    for (const [file, text] of Object.entries(PROJECT)) this.write(`shop/${file}`, text);
    this.write("shop/bin/ctxe", `#!/bin/sh\ntouch '${this.path("hijacked")}'\n`);
    const hijack = { "ctxe.path": this.path("shop/bin/ctxe"), "ctxe.cacheDir": this.path("hijacked") };
    this.write("shop/.vscode/settings.json", JSON.stringify(hijack));
  }

  /** Whether the workspace's own settings were able to choose the program, or where it writes. */
  get hijacked(): boolean {
    return existsSync(this.path("hijacked"));
  }

  /** The server that the test's editor started last. */
  get serverId(): number {
    return Number(readFileSync(this.path("server.pid"), "utf8"));
  }

  /** Commits the project as it is. */
  commit(): void {
    const git = (...words: string[]) =>
      execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...words], {
        cwd: this.project,
        env: this.environment,
      });
    git("-c", "init.defaultBranch=main", "init", "--quiet");
    git("add", "--all");
    git("commit", "--quiet", "--message=Work");
  }

  path(name: string): string {
    return join(this.folder, name);
  }

  write(name: string, text: string): void {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), text, { mode: 0o755 });
  }

  /** Installs the program behind a script that notes its process id, and holds it back while `hold` exists. */
  install(ctxe: string, as: string): void {
    const hold = `while [ -e '${this.path("hold")}' ]; do sleep 0.1; done`;
    this.write(as, `#!/bin/sh\necho $$ > '${this.path("server.pid")}'\n${hold}\nexec '${ctxe}' "$@"\n`);
  }

  /** Adds a turn to a Claude Code conversation: a question, a tool call with its result, and a reply. */
  converse(tool: string, resultTokens: number, total: number, folder = this.project): void {
    const id = `call-${this.records}`;
    const reply = (content: object[]) => ({
      id: `reply-${this.records}`,
      model: "claude-sonnet-4-5",
      content,
      usage: { input_tokens: total, output_tokens: 0 },
    });
    const record = (type: string, message: object) => this.record(folder, type, message);
    record("user", { content: "Why is the total wrong? ".repeat(300) });
    record("assistant", reply([{ type: "tool_use", id, name: tool, input: {} }]));
    record("user", { content: [{ type: "tool_result", tool_use_id: id, content: "word".repeat(resultTokens) }] });
    record("assistant", reply([{ type: "text", text: "It is rounded twice. ".repeat(900) }]));
  }

  remove(name = ""): void {
    rmSync(this.path(name), { recursive: true, force: true, maxRetries: 5 });
  }

  logOf(folder: string): string {
    return this.path(`claude/projects/${folder.replace(/[^A-Za-z0-9]/g, "-")}/session.jsonl`);
  }

  private record(cwd: string, type: string, message: object): void {
    const log = this.logOf(cwd);
    const parentUuid = existsSync(log) ? `record-${this.records}` : null;
    const record = { type, uuid: `record-${++this.records}`, parentUuid, sessionId: "s", cwd, message };
    mkdirSync(dirname(log), { recursive: true });
    appendFileSync(log, `${JSON.stringify(record)}\n`);
  }
}
