/** A byte offset as people type it, or copy it from a slice's tab. */
export function parseOffset(text: string): number | undefined {
  const digits = text.replace(/[\s,_]/g, "");
  return /^\d{1,15}$/.test(digits) ? Number(digits) : undefined;
}

/** The editor's line and column of a byte of UTF-8 text. */
export function positionOfByte(text: string, byte: number): { line: number; character: number } {
  const before = Buffer.from(text).toString("utf8", 0, byte);
  const lines = before.replace(/^\ufeff/, "").split(/\r\n|\r|\n/);
  return { line: lines.length - 1, character: lines.at(-1)?.length ?? 0 };
}
