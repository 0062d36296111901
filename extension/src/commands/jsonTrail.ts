// Where the JSON list is, and where each of its rows leads.
import type { Result } from "../server/tools";

export type JsonPage = Result<"project_json_read">;
export type JsonEntry = NonNullable<JsonPage["unfinished"]> & { byteEnd?: number };

/** A page of one value. The server's cursors only go forward, so going back retraces a trail of these. */
export interface Stop {
  pointer: string;
  cursor?: string;
  /** Counted from 1, within the pointer's value. */
  page: number;
  /** The keys on this value's earlier pages. */
  earlierKeys: ReadonlySet<string>;
  /** The first byte of the entry by which the user left, to come back to. */
  leftAt?: number;
}

export function firstStop(pointer = ""): Stop {
  return { pointer, page: 1, earlierKeys: new Set() };
}

export function nextStop(stop: Stop, page: JsonPage): Stop {
  const keys = page.topLevel === "object" ? page.entries.map(({ key }) => key) : [];
  const earlierKeys = new Set([...stop.earlierKeys, ...keys]);
  return { pointer: stop.pointer, cursor: page.nextCursor, page: stop.page + 1, earlierKeys };
}

/** The page's values in the file's order. One in which the scan stopped has no end. */
export function entriesOf({ value, entries, unfinished }: JsonPage): JsonEntry[] {
  return [...(value ? [value] : entries), ...(unfinished ? [unfinished] : [])];
}

/** Where an entry leads. Nowhere for a scalar, nor for a repeated key, since a pointer reaches only its first value. */
export function stopInside(stop: Stop, page: JsonPage, entry: JsonEntry): Stop | undefined {
  const repeated = stop.earlierKeys.has(entry.key) || entriesOf(page).find(({ key }) => key === entry.key) !== entry;
  return repeated || !/^[[{]/.test(entry.preview) ? undefined : firstStop(pointerTo(stop.pointer, entry.key));
}

/** What the user typed: a pointer from the root, or a key or index of the value that is listed. */
export function typedPointer(from: string, typed: string, isArray: boolean): string {
  if (typed.startsWith("/")) return typed;
  return pointerTo(from, isArray ? typed.replace(/[\s,_[\]]/g, "") : typed);
}

/** To the value that holds the last one: at the page that was left, unless a jump passed over it. */
export function trailUp(trail: Stop[], pointer: string): Stop[] {
  const parent = pointer.slice(0, pointer.lastIndexOf("/"));
  const last = trail.findLastIndex((stop) => stop.pointer === parent);
  return last < 0 ? [...trail, firstStop(parent)] : trail.slice(0, last + 1);
}

function pointerTo(parent: string, key: string): string {
  return `${parent}/${key.replaceAll("~", "~0").replaceAll("/", "~1")}`;
}
