import type { Card } from "./card";
import { ContextCard } from "./ContextCard";
import { SavingsCard } from "./SavingsCard";

export function CardView({ card }: { card: Card }) {
  if ("context" in card) return <ContextCard report={card.context} />;
  if ("savings" in card) return <SavingsCard savings={card.savings} />;
  return (
    <>
      <p>{card.headline}</p>
      <details>
        <summary>Why</summary>
        <p class="quiet">{card.cause}</p>
      </details>
    </>
  );
}
