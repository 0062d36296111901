import type { ComponentChildren } from "preact";

export interface Line {
  name: string;
  /** The class that colours its mark. */
  colour?: string;
  amount: string;
  remark: string;
}

/** A table under a heading, open until the user folds it. */
export function Section({ title, lines }: { title: string; lines: Line[] }) {
  if (!lines.length) return null;
  return (
    <details open>
      <summary>{title}</summary>
      <table aria-label={title}>
        <tbody>
          {lines.map(({ name, colour, amount, remark }) => (
            <tr>
              <th scope="row" title={name}>
                {colour && <span class={`mark ${colour}`} />}
                {name}
              </th>
              <td>{amount}</td>
              <td class="quiet">{remark}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </details>
  );
}

export function Pair({ children, aside }: { children: ComponentChildren; aside: string }) {
  return (
    <p class="pair">
      <span>{children}</span>
      <span class="quiet">{aside}</span>
    </p>
  );
}

export function Warnings({ messages = [] }: { messages?: string[] }) {
  return messages.map((message) => <p class="warning">{message}</p>);
}
