// Lays a walk out as a tree: what cites the start to its left, what it cites to its right, a column a hop.

export const BOX = { width: 160, height: 44 };
const [COLUMN, ROW, MARGIN, BULGE] = [BOX.width + 46, BOX.height + 10, 26, 28];

export function arrange({ nodes, edges }) {
  const boxes = new Map();
  function add(id, edge, more) {
    const parent = edge && boxes.get(edge.source === id ? edge.target : edge.source);
    const side = parent ? parent.side || (edge.source === id ? -1 : 1) : 0;
    boxes.set(id, { id, parent, side, column: parent ? parent.column + side : 0, children: [], ...more });
    parent?.children.push(boxes.get(id));
  }
  for (const { id, title, via } of nodes) add(id, edges[via], { title });
  for (const edge of edges) {
    if (boxes.has(edge.source) && !boxes.has(edge.target)) add(edge.target, edge, { absent: edge.status });
  }

  const all = [...boxes.values()];
  const sides = [-1, 1].map((side) => [side, stack(all[0].children.filter((box) => box.side === side), 0)]);
  const rows = Math.max(1, ...sides.map(([, used]) => used));
  for (const [side, used] of sides) for (const box of all) if (box.side === side) box.row += (rows - used) / 2;
  all[0].row = (rows - 1) / 2;

  const columns = all.map((box) => box.column);
  const [first, last] = [Math.min(...columns), Math.max(...columns)];
  for (const box of all) Object.assign(box, { x: MARGIN + (box.column - first) * COLUMN, y: MARGIN + box.row * ROW });
  return { boxes, width: (last - first) * COLUMN + BOX.width + 2 * MARGIN, height: (rows - 1) * ROW + BOX.height + 2 * MARGIN };
}

/** Gives each leaf a row, and each parent the middle of its children's. Returns the next free row. */
function stack(boxes, free) {
  for (const box of boxes) {
    const next = Math.max(stack(box.children, free), free + 1);
    box.row = (free + next - 1) / 2;
    free = next;
  }
  return free;
}

/** The curve from one box to another, and its arrowhead. Within a column it bulges outwards. */
export function route(from, to) {
  const leaves = Math.sign(to.column - from.column) || from.side;
  const arrives = from.column === to.column ? leaves : -leaves;
  const edge = (box, side) => [box.x + (side > 0 ? BOX.width : 0), box.y + BOX.height / 2];
  const [[x1, y1], [x2, y2]] = [edge(from, leaves), edge(to, arrives)];
  return {
    path: `M${x1} ${y1}C${x1 + leaves * BULGE} ${y1} ${x2 + arrives * BULGE} ${y2} ${x2 + arrives * 6} ${y2}`,
    head: `M${x2} ${y2}l${arrives * 7} -4v8z`,
  };
}
