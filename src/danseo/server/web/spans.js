// Dresses spans of a text. The server counts code points, so a text is handled as a list of them.

import { h } from "./dom.js";

const SNIPPET = 170;
const LEAD = 30;

export function marks(spans, name = "mark") {
  return spans.map(([start, end]) => ({ start, end, wrap: (children) => h(name, children) }));
}

/**
 * The nodes for `letters[from:to]`. A layer is `{start, end, wrap}`. Earlier layers are outermost and stay
 * whole; later ones are cut where they cross them.
 */
export function dressed(letters, layers, from = 0, to = letters.length) {
  const inside = layers.filter(({ start, end }) => Math.max(start, from) < Math.min(end, to));
  if (!inside.length) return from < to ? [letters.slice(from, to).join("")] : [];
  // Starting from the middle of the outermost kind keeps the recursion shallow in a long annex.
  const apart = inside.findIndex((layer, at) => at && layer.start < inside[at - 1].end);
  const outer = inside[(apart < 0 ? inside.length : apart) >> 1];
  const rest = inside.filter((layer) => layer !== outer);
  const [start, end] = [Math.max(outer.start, from), Math.min(outer.end, to)];
  return [
    ...dressed(letters, rest, from, start),
    outer.wrap(dressed(letters, rest, start, end)),
    ...dressed(letters, rest, end, to),
  ];
}

/** Hides the brackets and targets of Markdown and wiki links, and the stars of bold text. */
export function markup({ kind, text }) {
  if (kind !== "section") return [];
  const syntax = /(\[\[(?:[^[\]|\n]{1,200}\|)?)[^[\]\n]{1,200}(\]\])|(!?\[)[^[\]\n]{1,200}(\]\([^()\n]{1,400}\))|(\*\*)[^*\n]{1,200}(\*\*)/dg;
  const point = pointCounter(text);
  return [...text.matchAll(syntax)]
    .flatMap((found) => found.indices.slice(1).filter(Boolean))
    .map(([start, end]) => ({ start: point(start), end: point(end), wrap: (children) => h("span.syntax", children) }));
}

/** Turns rising UTF-16 offsets, such as a regular expression gives, into code points. */
export function pointCounter(text) {
  let [units, points] = [0, 0];
  return (offset) => {
    points += [...text.slice(units, offset)].length;
    units = offset;
    return points;
  };
}

/** The stretch of a passage that has the most highlights. */
export function snippet(passage) {
  const [letters, spans] = [[...passage.text], passage.highlights ?? []];
  let [best, most, last] = [0, 0, 0];
  spans.forEach(([start], first) => {
    while (last < spans.length && spans[last][1] <= start + SNIPPET - LEAD) last += 1;
    if (last - first > most) [best, most] = [start, last - first];
  });
  let from = Math.max(0, Math.min(best - LEAD, letters.length - SNIPPET));
  if (from < LEAD) from = 0;
  while (from > 0 && from < best && /\S/.test(letters[from - 1])) from += 1;
  const to = Math.min(letters.length, from + SNIPPET);
  const nodes = dressed(letters, [...markup(passage), ...marks(spans)], from, to);
  return [from > 0 && "… ", nodes, to < letters.length && " …"];
}
