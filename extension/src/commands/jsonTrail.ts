import type { Result } from "../server/tools";

export type JsonPage = Result<"project_json_read">;
export type JsonEntry = JsonPage["entries"][number];

/** A page of one value. The server's cursors only go forward, so going back retraces a trail of these. */
export interface Stop {
  pointer: string;
  cursor?: string;
  /** Counted from 1, within the pointer's value. */
  page: number;
  /** The keys on this value's earlier pages. */
  earlierKeys: ReadonlySet<string>;
}

export function firstStop(pointer = ""): Stop {
  return { pointer, page: 1, earlierKeys: new Set() };
}

export function nextStop(stop: Stop, page: JsonPage): Stop {
  const keys = page.topLevel === "object" ? page.entries.map(({ key }) => key) : [];
  const earlierKeys = new Set([...stop.earlierKeys, ...keys]);
  return { pointer: stop.pointer, cursor: page.nextCursor, page: stop.page + 1, earlierKeys };
}

/** Where an entry leads. Nowhere for a scalar, nor for a repeated key, since a pointer reaches only its first value. */
export function stopInside(stop: Stop, page: JsonPage, entry: JsonEntry): Stop | undefined {
  const repeated = stop.earlierKeys.has(entry.key) || page.entries.find(({ key }) => key === entry.key) !== entry;
  if (repeated || !/^[[{]/.test(entry.preview)) return undefined;
  return firstStop(`${stop.pointer}/${entry.key.replaceAll("~", "~0").replaceAll("/", "~1")}`);
}
