import type { Result } from "../server/tools";
import { share, tokens } from "../text";
import { Pair, Section, Warnings } from "./Section";

type Report = Result<"context_report">;

const AGENTS = { "claude-code": "Claude Code", codex: "Codex", dsh: "DeepSeek Harness" };

export function ContextCard({ report }: { report: Report }) {
  const { model, provider, total, window, free, basis, categories, largest } = report;
  // The rows are estimates, and may add up to more than a measured total.
  const whole = categories.reduce((sum, row) => sum + row.tokens, 0);
  return (
    <>
      <Warnings messages={report.remarks?.map((remark) => `This conversation is ${remark}.`)} />
      <Pair aside={AGENTS[report.format]}>
        <strong title={report.log}>{provider ? `${model} (${provider})` : model}</strong>
      </Pair>
      <p>
        <span class="figure">{tokens(total)}</span>
        {window === undefined ? " tokens" : ` / ${tokens(window)} tokens (${share(total, window)})`}
      </p>
      <Bar report={report} whole={whole} />
      <p class="quiet">
        {`Total ${basis}. `}
        {free === undefined ? "The log does not record the window's size." : `${tokens(free)} free.`}
        {report.windowAssumed && " Window size assumed."}
      </p>
      <Trigger report={report} />
      <Section
        title={`By category (of ${tokens(whole)})`}
        lines={categories.map((row) => ({
          name: row.name,
          colour: colourOf(row.name),
          amount: tokens(row.tokens),
          remark: share(row.tokens, whole),
        }))}
      />
      <Section
        title="Largest nodes"
        lines={largest.map((node) => ({
          name: node.label,
          amount: tokens(node.tokens),
          remark: node.turn === null ? "" : `turn ${node.turn}`,
        }))}
      />
      <Warnings messages={report.warnings} />
    </>
  );
}

function Bar({ report, whole }: { report: Report; whole: number }) {
  const { total, window = total, compactionTrigger, categories } = report;
  const filled = Math.min(total, window);
  return (
    <div
      class="bar"
      role="meter"
      aria-label="Tokens in the context window"
      aria-valuenow={filled}
      aria-valuemax={window}
    >
      <div class="filled" style={{ width: share(filled, window) }}>
        {categories.map((row) => (
          <span class={colourOf(row.name)} title={row.name} style={{ width: share(row.tokens, whole) }} />
        ))}
      </div>
      {compactionTrigger !== undefined && (
        <span class="trigger" title="Compaction trigger" style={{ left: share(compactionTrigger, window) }} />
      )}
    </div>
  );
}

function Trigger({ report: { total, compactionTrigger } }: { report: Report }) {
  if (compactionTrigger === undefined) return null;
  const level = `~${tokens(compactionTrigger)}`;
  return compactionTrigger > total ? (
    <p class="quiet">{`Compacts by default at ${level}, in ${tokens(compactionTrigger - total)}.`}</p>
  ) : (
    <p class="warning">{`Past the default compaction trigger, ${level}.`}</p>
  );
}

function colourOf(category: string): string {
  return `category ${category.toLowerCase().replaceAll(" ", "-")}`;
}
