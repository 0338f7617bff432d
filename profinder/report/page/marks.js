// Cuts a stretch of text into pieces: plain, an event's word, or a slot's filler.

/**
 * Phrases nest, and highlights can't. So triggers claim their characters first, then heads, and then each
 * head grows over as much of its phrase as is still free. A piece's `claims` are all that wanted its word.
 */
export function pieces(from, to, triggers, fillers, isSpace) {
  const owner = new Array(to - from);
  const claim = (start, end, claimant) => {
    if (start < from || end > to || start >= end) return undefined;
    const holder = owner.slice(start - from, end - from).find(Boolean);
    holder?.claims.push(claimant);
    if (holder) return undefined;
    const piece = { start, end, claims: [claimant] };
    owner.fill(piece, start - from, end - from);
    return piece;
  };
  const marks = triggers.map((trigger) => claim(trigger.start, trigger.end, trigger)).filter(Boolean);
  const heads = fillers.map((filler) => claim(filler.headStart, filler.headEnd, filler)).filter(Boolean);
  const size = ({ claims: [first] }) => first.end - first.start;
  for (const piece of heads.sort((a, b) => size(a) - size(b))) {
    const [phrase] = piece.claims;
    while (piece.start > Math.max(phrase.start, from) && !owner[piece.start - 1 - from]) piece.start--;
    while (piece.end < Math.min(phrase.end, to) && !owner[piece.end - from]) piece.end++;
    while (piece.start < phrase.headStart && isSpace(piece.start)) piece.start++;
    while (piece.end > phrase.headEnd && isSpace(piece.end - 1)) piece.end--;
    owner.fill(piece, piece.start - from, piece.end - from);
  }
  const found = [];
  let at = from;
  for (const piece of [...marks, ...heads].sort((a, b) => a.start - b.start)) {
    if (at < piece.start) found.push({ start: at, end: piece.start, claims: [] });
    found.push(piece);
    at = piece.end;
  }
  return at < to ? [...found, { start: at, end: to, claims: [] }] : found;
}
