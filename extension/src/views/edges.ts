import type { Place } from "../project";
import type { Edges } from "../server/tools";

/** The other end of an import, as lists show it. */
export interface Neighbour {
  name: string;
  /** "" for a file of the project, else the server's word for why it is none. */
  remark: string;
  statement: string;
  place: Place;
}

/** An importer opens at its statement and an imported file at its top. What is no file opens the statement. */
export function neighbours(root: string, direction: "in" | "out", edges: Edges["edges"]): Neighbour[] {
  const found = new Map<string, Neighbour>();
  for (const { from, to, target, status, line, context } of edges) {
    const name = direction === "in" ? from : to;
    const place = direction === "out" && target ? { root, file: target } : { root, file: from, line };
    const key = `${status} ${name}`;
    if (!found.has(key)) found.set(key, { name, remark: target ? "" : status, statement: context, place });
  }
  const all = [...found.values()];
  return [...all.filter(({ remark }) => !remark), ...all.filter(({ remark }) => remark)];
}
