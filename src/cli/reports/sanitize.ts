/** Replaces line breaks, control characters and bidirectional overrides in `text`. */
export function sanitizeText(text: string): string {
  return text.replace(/[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu, character =>
    /\s/.test(character) ? ' ' : '\ufffd'
  );
}
