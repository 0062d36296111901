import { render } from "preact-render-to-string";
import { expect, test } from "vitest";
import { CardView } from "../src/pages/CardView";
import type { Result } from "../src/server/tools";
import { pageShell } from "../src/views/shell";

const HOSTILE = '"><img src=x onerror=alert(1)>';

function context(changes: Partial<Result<"context_report">>): string {
  const report: Result<"context_report"> = {
    text: "",
    format: "codex",
    model: "model",
    log: "log",
    basis: "measured",
    total: 50_000,
    window: 200_000,
    free: 150_000,
    categories: [{ name: "Tool results", tokens: 50_000 }],
    largest: [{ label: "read", tokens: 41_600, turn: 4 }],
    ...changes,
  };
  return render(<CardView card={{ context: report }} />);
}

function savings(days: Record<string, number>, compared = true): string {
  const totals = (saved: number) => {
    const calls = Object.keys(days).length;
    const grep = { grepCalls: calls, grepTokens: 5000, savedVsGrep: saved };
    const whole = { outputTokens: 5000 - saved, naiveTokens: 95_000, savedTokens: 90_000 + saved };
    const rest = { calls, failures: 0, dupCalls: 0, savedPct: 0 };
    return { ...rest, ...whole, ...(compared ? grep : { grepCalls: 0, grepTokens: 0, savedVsGrep: 0 }) };
  };
  const trend = Object.entries(days).map(([day, saved]) => ({ day, ...totals(saved) }));
  const aggregate = totals(Object.values(days).reduce((sum, saved) => sum + saved, 0));
  const rest = { text: "", byTool: {}, byRoot: {}, recent: [], total: 0, returned: 0, problems: [] };
  return render(<CardView card={{ savings: { aggregate, trend, ...rest } }} />);
}

test("the report shows its bar, and both sections open", () => {
  const page = context({ compactionTrigger: 160_000 });
  expect(page).toContain("/ 200.0k tokens (25.0%)");
  expect(page).toMatch(/class="filled" style="width:25.0%/);
  expect(page).toMatch(/class="trigger"[^>]*left:80.0%/);
  expect(page).toContain("~160.0k, in 110.0k");
  expect(page.match(/<details open/g)).toHaveLength(2);
});

test("an overfull window fills the bar and no more", () => {
  const page = context({ total: 250_000, free: 0, compactionTrigger: 160_000 });
  expect(page).toContain("(125.0%)");
  expect(page).toMatch(/class="filled" style="width:100.0%/);
  expect(page).toContain("Past the default compaction trigger");
});

test("shares are of the rows' sum where that passes the total", () => {
  const page = context({ total: 40_000 });
  expect(page).toContain("By category (of 50.0k)");
  expect(page).not.toContain("125.0%");
});

test("a window that is unknown or assumed is called so", () => {
  expect(context({ window: undefined, free: undefined })).toContain("does not record the window");
  expect(context({ windowAssumed: true })).toContain("assumed");
  expect(context({})).not.toContain("assumed");
});

test("an empty conversation has no sections and no broken number", () => {
  const page = context({ total: 0, window: undefined, free: undefined, categories: [], largest: [] });
  expect(page).not.toMatch(/NaN|<details/);
});

test("names from a log, and errors, stay text", () => {
  const largest = [{ label: HOSTILE, tokens: 1, turn: null }];
  const pages = [
    context({ model: HOSTILE, provider: HOSTILE, log: HOSTILE, largest, warnings: [HOSTILE] }),
    render(<CardView card={{ cause: HOSTILE }} />),
  ];
  for (const page of pages) {
    expect(page).toContain("&lt;img");
    expect(page).not.toContain("<img");
  }
});

test("the trend shows idle days, and hangs a loss below the zero line", () => {
  const page = savings({ "2026-02-27": 3000, "2026-03-01": -1000 });
  expect(page).toContain('title="2026-02-28: 0"');
  expect(page).toMatch(/class="gain" style="bottom:25.0%;height:75.0%/);
  expect(page).toMatch(/class="loss" style="bottom:0.0%;height:25.0%/);
});

test("a net loss is called a loss", () => {
  expect(savings({ "2026-03-01": -1200 })).toMatch(/>1\.2k<\/span> tokens lost/);
});

test("the saving against whole files is only an upper bound, also where there is no other", () => {
  const [compared, alone] = [true, false].map((known) => savings({ "2026-03-01": 1000 }, known));
  expect(compared).toMatch(/>1\.0k<\/span> tokens saved.*20\.0%.*Upper bound, against whole files: 91\.0k/);
  expect(alone).toMatch(/4\.0k tokens spent with no such baseline.*Upper bound/);
  expect(alone).not.toContain("tokens saved");
});

test("a page may load the extension's own files and nothing else", () => {
  const policy = /Content-Security-Policy" content="([^"]*)"/.exec(pageShell("own:", "own:/a.js", "own:/a.css"))?.[1];
  expect(policy).toMatch(/^default-src 'none'/);
  expect(new Set(policy?.split("; ").flatMap((rule) => rule.split(" ").slice(1)))).toEqual(new Set(["'none'", "own:"]));
});
