// The citation graph around a passage: its controls, and the drawing.

import { get } from "./api.js";
import { field, h, select, svg } from "./dom.js";
import { named, t } from "./language.js";
import { parts } from "./names.js";
import { blank, notes } from "./notices.js";
import { BOX, arrange, route } from "./placement.js";
import { follow, go, toggled } from "./state.js";

const HOPS = ["1", "2", "3", "4"];
const LABEL_WIDTH = 23;

export async function graph(passage, state, signal) {
  const { hops, direction, kind, ambiguous, as_of } = state;
  const walked = await get("graph", { id: passage.id, hops, direction, kind, ambiguous, as_of }, signal);
  return [
    controls(state),
    notes(walked.notes),
    walked.edges.length ? drawing(walked) : blank("quote", t.noEdges),
    legend(walked, kind),
    h("p.muted.small", t.graphSize(walked.nodes.length, walked.edges.length)),
  ];
}

function controls(state) {
  function choice(key, label, choices) {
    const control = select(choices, { "data-key": key, onchange: () => go({ [key]: control.value }) });
    control.value = state[key];
    return field(label, control);
  }
  const ambiguous = h("input", {
    type: "checkbox", checked: Boolean(state.ambiguous), "data-key": "ambiguous",
    onchange: () => go({ ambiguous: state.ambiguous ? null : "true" }),
  });
  return h("div.toolbar",
    choice("hops", t.hops, [...new Set([...HOPS, state.hops])].map((count) => [count, count])),
    choice("direction", t.direction, Object.entries(t.directions)),
    h("label.check", ambiguous, t.ambiguous));
}

/** The key to the colours is also the filter by kind. */
function legend({ edges }, chosen) {
  const present = new Set(edges.map((edge) => edge.kind));
  const kinds = Object.keys(t.edges).filter((kind) => chosen.length || present.has(kind));
  return h("div.row", { role: "group", "aria-label": t.onlyKinds }, kinds.map((kind) =>
    h("button.chip.legend", {
      "data-kind": kind, "data-key": kind, "aria-pressed": String(chosen.includes(kind)), title: t.onlyKinds,
      onclick: () => go({ kind: toggled(chosen, kind) }),
    }, t.edges[kind])));
}

function drawing(walked) {
  const { boxes, width, height } = arrange(walked);
  const lines = walked.edges
    .filter(({ source, target }) => source !== target && boxes.has(source) && boxes.has(target))
    .map((edge) => ({ edge, element: line(edge, boxes.get(edge.source), boxes.get(edge.target)) }));
  function light(id) {
    picture.classList.toggle("pointed", Boolean(id));
    for (const { edge, element } of lines) element.classList.toggle("lit", edge.source === id || edge.target === id);
  }
  const picture = svg("svg.graph", { width, height, viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": t.tabs.graph },
    lines.map(({ element }) => element), [...boxes.values()].map((box) => node(box, light)));
  picture.classList.toggle("fits", width < 4 * BOX.width);
  return h("div.canvas", picture);
}

function line(edge, from, to) {
  const { path, head } = route(from, to);
  const branch = from.parent === to || to.parent === from;
  return svg(branch ? "g.edge" : "g.edge.cross", { "data-kind": edge.kind, "data-status": edge.status },
    svg("title", `${named(t.edges, edge.kind)}: ${edge.text}`), svg("path", { d: path }), svg("path.head", { d: head }));
}

function node({ id, title, x, y, parent, absent }, light) {
  const [document, unit] = parts(id);
  const name = !title || unit === title ? unit : `${unit} ${title}`;
  const pointer = { onpointerenter: () => light(id), onpointerleave: () => light() };
  const element = svg(absent ? "g.node.absent" : parent ? "a.node" : "a.node.start",
    { transform: `translate(${x} ${y})`, "data-id": id, "data-key": id, ...pointer },
    svg("title", `${document} ${name}`, absent && ` (${named(t.statuses, absent)})`),
    svg("rect", { ...BOX, rx: 8 }),
    svg("text.document", { x: 10, y: 17 }, clipped(document, LABEL_WIDTH + 4)),
    svg("text", { x: 10, y: 34 }, clipped(name, LABEL_WIDTH)));
  return absent ? element : follow(element, parent ? { id } : { tab: null });
}

/** SVG text neither wraps nor clips. A Korean letter is about two Latin ones wide. */
function clipped(text, room) {
  let used = 0;
  const kept = [...text].filter((letter) => (used += letter > "\u1100" ? 2 : 1.15) <= room).join("");
  return kept === text ? text : `${[...kept].slice(0, -1).join("")}…`;
}
