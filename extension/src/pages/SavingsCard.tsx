import type { Result } from "../server/tools";
import { counted, share, tokens } from "../text";
import { Pair, Section, Warnings } from "./Section";

type Savings = Result<"project_savings">;

const DAYS_SHOWN = 14;
const DAY_MS = 86_400_000;

export function SavingsCard({ savings }: { savings: Savings }) {
  return (
    <>
      {savings.aggregate.calls ? <Account savings={savings} /> : <p>No agent has called a tool in this folder yet.</p>}
      <Warnings messages={savings.problems} />
    </>
  );
}

/** Leads with the saving against grep, since an agent without ctxe would not have read whole files. */
function Account({ savings: { aggregate, trend, byTool } }: { savings: Savings }) {
  const { calls, outputTokens, savedTokens, grepCalls, grepTokens, savedVsGrep } = aggregate;
  const returned = grepTokens - savedVsGrep;
  return (
    <>
      {grepCalls > 0 && (
        <>
          <Pair aside={grepTokens ? share(Math.abs(savedVsGrep), grepTokens) : ""}>
            <span class="figure">{tokens(Math.abs(savedVsGrep))}</span>
            {` token${Math.abs(savedVsGrep) === 1 ? "" : "s"} ${savedVsGrep < 0 ? "lost" : "saved"}`}
          </Pair>
          <p class="quiet">
            {`${tokens(returned)} returned in ${counted(grepCalls, "call")}, against ${tokens(grepTokens)} by grep and short reads.`}
          </p>
          <Trend days={lastDays(trend)} />
        </>
      )}
      {outputTokens > returned && <p>{`${tokens(outputTokens - returned)} tokens spent with no such baseline.`}</p>}
      <p class="quiet">
        {`Upper bound, against whole files: ${tokens(savedTokens)} in ${counted(calls, "call")}. `}
        Estimates of reading, not of a bill.
      </p>
      <Section
        title="By tool"
        lines={Object.entries(byTool).map(([name, totals]) => ({
          name: name.replace(/^project_/, "").replaceAll("_", " "),
          amount: totals.grepCalls ? tokens(totals.savedVsGrep) : "–",
          remark: counted(totals.calls, "call"),
        }))}
      />
    </>
  );
}

interface Day {
  day: string;
  saved: number;
}

/** The two weeks up to the last call. The server leaves out the days without one, which a chart must show. */
function lastDays(trend: Savings["trend"]): Day[] {
  const saved = new Map(trend.map(({ day, savedVsGrep }) => [day, savedVsGrep]));
  const last = [...saved.keys()].sort().at(-1);
  if (last === undefined) return [];
  return Array.from({ length: DAYS_SHOWN }, (_, index) => {
    const day = new Date(Date.parse(last) - (DAYS_SHOWN - 1 - index) * DAY_MS).toISOString().slice(0, 10);
    return { day, saved: saved.get(day) ?? 0 };
  });
}

/** Gains stand on the zero line, and losses hang from it. */
function Trend({ days }: { days: Day[] }) {
  const top = Math.max(0, ...days.map(({ saved }) => saved));
  const bottom = Math.min(0, ...days.map(({ saved }) => saved));
  const at = (level: number) => share(level - bottom, top - bottom);
  return (
    <>
      <div class="trend" role="list" aria-label="Tokens saved by day">
        {days.map(({ day, saved }) => (
          <div role="listitem" title={`${day}: ${tokens(saved)}`}>
            <span
              class={saved < 0 ? "loss" : saved ? "gain" : "idle"}
              style={{ bottom: at(Math.min(0, saved)), height: share(Math.abs(saved), top - bottom) }}
            />
          </div>
        ))}
      </div>
      <Pair aside={days.at(-1)?.day ?? ""}>
        <span class="quiet">{days[0]?.day}</span>
      </Pair>
    </>
  );
}
