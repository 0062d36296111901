import type { Result } from "../server/tools";
import { counted, share, tokens } from "../text";
import { Pair, Section, Warnings } from "./Section";

type Savings = Result<"project_savings">;

const DAYS_SHOWN = 14;
const DAY_MS = 86_400_000;

export function SavingsCard({ savings: { aggregate, trend, byTool, problems } }: { savings: Savings }) {
  const { calls, savedTokens, outputTokens, naiveTokens, savedPct } = aggregate;
  return (
    <>
      {calls ? (
        <>
          <Pair aside={naiveTokens ? `${savedPct.toFixed(1)}%` : ""}>
            <span class="figure">{tokens(Math.abs(savedTokens))}</span>
            {savedTokens < 0 ? " tokens lost" : " tokens saved"}
          </Pair>
          <Trend days={lastDays(trend)} />
          <p class="quiet">
            {`${tokens(outputTokens)} returned in ${counted(calls, "call")}, against ${tokens(naiveTokens)} in whole files. `}
            Estimates of reading, not of a bill.
          </p>
          <Section
            title="By tool"
            lines={Object.entries(byTool).map(([name, totals]) => ({
              name,
              amount: tokens(totals.savedTokens),
              remark: counted(totals.calls, "call"),
            }))}
          />
        </>
      ) : (
        <p>No agent has called a tool in this folder yet.</p>
      )}
      <Warnings messages={problems} />
    </>
  );
}

interface Day {
  day: string;
  saved: number;
}

/** The two weeks up to the last call. The server leaves out the days without one, which a chart must show. */
function lastDays(trend: Savings["trend"]): Day[] {
  const saved = new Map(trend.map(({ day, savedTokens }) => [day, savedTokens]));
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
