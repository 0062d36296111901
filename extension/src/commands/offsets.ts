/** A byte offset as people type it, or copy it from a slice's tab. */
export function parseOffset(text: string): number | undefined {
  const digits = text.replace(/[\s,_]/g, "");
  return /^\d{1,15}$/.test(digits) ? Number(digits) : undefined;
}

/** The editor's line and column at the end of a document's first part. */
export function positionAfter(text: string): { line: number; character: number } {
  const lines = text.replace(/^\ufeff/, "").split(/\r\n|\r|\n/);
  return { line: lines.length - 1, character: lines.at(-1)?.length ?? 0 };
}

/** The length of the hit with which `text` starts. Either side may spell an accent as a character of its own. */
export function hitLength(text: string, wanted: string): number {
  let [length, left] = [0, wanted.normalize("NFD").length];
  for (const character of text) {
    if (left <= 0) break;
    length += character.length;
    left -= character.normalize("NFD").length;
  }
  return length;
}
