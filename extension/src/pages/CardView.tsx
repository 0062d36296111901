import type { Card } from "./card";
import { ContextCard } from "./ContextCard";
import { SavingsCard } from "./SavingsCard";

export function CardView({ card }: { card: Card }) {
  if ("context" in card) return <ContextCard report={card.context} />;
  if ("savings" in card) return <SavingsCard savings={card.savings} />;
  return (
    <>
      <p>{card.cause}</p>
      <p class="cures">
        {card.cures?.map(({ title, command }) => (
          <a href={`command:${command}`}>{title}</a>
        ))}
      </p>
    </>
  );
}
