// Draws nodes on a grid, so that no two labels overlap however dense the graph is.

const MIN_CELL_WIDTH = 140;
const MIN_CELL_HEIGHT = 96;
const MAX_CELL_HEIGHT = 170;
const MIN_RADIUS = 4;
const MAX_RADIUS = 24;
const LABEL_GAP = 8;
const RESTING_EDGES_A_NODE = 2;

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

const isReal = (node) => node.kind !== "rest";
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** Importers first: take again and again the node that the remaining ones import least, for what it imports. */
function importersFirst(nodes, edges) {
  const linked = new Set(edges.flatMap((edge) => [edge.source, edge.target]));
  const left = new Set(nodes.filter((node) => linked.has(node)));
  const order = [];
  while (left.size) {
    const flow = new Map([...left].map((node) => [node, { in: 0, out: 0 }]));
    for (const { source, target, count } of edges) {
      if (!left.has(source) || !left.has(target)) continue;
      flow.get(source).out += count;
      flow.get(target).in += count;
    }
    const lean = (node) => (flow.get(node).out + 0.01) / (flow.get(node).in + 0.01);
    order.push([...left].reduce((best, node) => (lean(node) > lean(best) ? node : best)));
    left.delete(order.at(-1));
  }
  return [...order, ...nodes.filter((node) => !linked.has(node))];
}

/** Rows of places. Within its row, a node lies near the nodes above that import it. */
function layOut(nodes, edges, width, height) {
  const columns = Math.max(1, Math.min(Math.floor(width / MIN_CELL_WIDTH), Math.ceil(Math.sqrt(nodes.length * 1.5) - 0.8)));
  const rowCount = Math.ceil(nodes.length / columns);
  const cellHeight = Math.min(MAX_CELL_HEIGHT, Math.max(MIN_CELL_HEIGHT, Math.floor(height / rowCount)));
  const cellWidth = Math.min(width / columns, 2 * MIN_CELL_WIDTH);
  const topRank = Math.max(...nodes.filter(isReal).map((node) => node.rank));
  const waiting = importersFirst(nodes, edges);
  const places = new Map();
  const pull = (node) => {
    if (!isReal(node)) return width;
    const above = edges.filter((edge) => edge.target === node && places.has(edge.source));
    const total = above.reduce((sum, edge) => sum + edge.count, 0);
    return total ? above.reduce((sum, edge) => sum + edge.count * places.get(edge.source).x, 0) / total : width / 2;
  };
  const rows = Array.from({ length: rowCount }, (_, level) => {
    const row = waiting.splice(0, Math.ceil(waiting.length / (rowCount - level))).sort((a, b) => pull(a) - pull(b));
    row.forEach((node, column) => {
      const radius = Math.max(MIN_RADIUS, MAX_RADIUS * (isReal(node) ? Math.sqrt(node.rank / topRank) : 0.5));
      const x = width / 2 + (column - (row.length - 1) / 2) * cellWidth;
      places.set(node, { x, y: (level + 0.5) * cellHeight - 14, radius });
    });
    return row;
  });
  return { rows, places, cellWidth, height: rowCount * cellHeight };
}

function drawEdge({ count, cyclic }, from, to, lit) {
  // The bend keeps the two directions of a pair apart, and an edge clear of the nodes on its line.
  const bend = { x: (from.x + to.x) / 2 - (to.y - from.y) * 0.14, y: (from.y + to.y) / 2 + (to.x - from.x) * 0.14 };
  const rim = ({ x, y, radius }) => {
    const share = (radius + 6) / Math.hypot(bend.x - x, bend.y - y);
    return `${x + (bend.x - x) * share} ${y + (bend.y - y) * share}`;
  };
  return shape("path", {
    class: `edge${cyclic ? " cyclic" : ""}${lit ? " lit" : ""}`,
    d: `M${rim(from)}Q${bend.x} ${bend.y} ${rim(to)}`,
    "stroke-width": 1 + Math.log10(count) * 0.7,
    "marker-end": "url(#arrow)",
  });
}

/** The name, with its middle cut out if it is wider than the room. */
function fitted(name, room) {
  const ruler = new OffscreenCanvas(1, 1).getContext("2d");
  ruler.font = getComputedStyle(document.body).font;
  const letters = [...name];
  let label = name;
  for (let kept = letters.length - 1; kept > 3 && ruler.measureText(label).width > room; kept -= 1) {
    const tail = Math.ceil(kept / 3);
    label = [...letters.slice(0, kept - tail), "…", ...letters.slice(-tail)].join("");
  }
  return label;
}

function drawNode(node, name, { x, y, radius }, cellWidth) {
  const outline = (kind, size) =>
    shape("rect", { class: kind, x: -size, y: -size, width: 2 * size, height: 2 * size, rx: node.kind === "file" ? size : size / 3 });
  const note = node.kind === "file" ? (node.unsaved ? "unsaved" : "") : counted(node.files.length, "file");
  const cyclic = node.files.some((file) => file.cycle);
  const description = [name, note, cyclic && "in an import cycle"].filter(Boolean).join(", ");
  return shape(
    "g",
    { class: `node ${node.kind}`, transform: `translate(${x} ${y})`, tabindex: -1, role: "button", "aria-label": description },
    shape("title", {}, description),
    outline("shape", radius + 1),
    ...(cyclic ? [outline("ring", radius + 3.5)] : []),
    shape("text", { class: "name", y: radius + 18 }, fitted(name, cellWidth - LABEL_GAP)),
    shape("text", { class: "note", y: radius + 31 }, note),
  );
}

/** The picture, each node's element, the rows, and `light(node)`, which shows all of one node's edges. */
function drawGraph(nodes, nameOf, width, height) {
  const edges = edgesAmong(nodes.filter(isReal)).sort((a, b) => b.count - a.count || byRank(a.target, b.target));
  const layout = layOut(nodes, edges, width, height);
  const { rows, places } = layout;
  const elements = new Map(rows.flat().map((node) => [node, drawNode(node, nameOf(node), places.get(node), layout.cellWidth)]));
  const sparse = edges.length <= MAX_NODES * RESTING_EDGES_A_NODE;
  const strongest = (node) => edges.filter((edge) => edge.source === node).slice(0, RESTING_EDGES_A_NODE);
  const resting = sparse ? edges : nodes.flatMap(strongest);
  const lines = shape("g", {});
  const arrow = { id: "arrow", markerUnits: "userSpaceOnUse", markerWidth: 8, markerHeight: 8, refX: 6, refY: 4, orient: "auto" };
  const marker = shape("marker", arrow, shape("path", { d: "M0 0L8 4L0 8z" }));

  let lastLit;

  function light(lit) {
    if (lit === lastLit) return;
    lastLit = lit;
    const shown = lit ? edges.filter((edge) => edge.source === lit || edge.target === lit) : resting;
    const near = new Set([lit, ...shown.flatMap((edge) => [edge.source, edge.target])]);
    lines.replaceChildren(...shown.map((edge) => drawEdge(edge, places.get(edge.source), places.get(edge.target), lit)));
    for (const [node, element] of elements) element.classList.toggle("faded", Boolean(lit) && !near.has(node));
  }

  const picture = shape("svg", { width, height: layout.height, role: "group", "aria-label": "Import graph" }, marker, lines, ...elements.values());
  return { picture, elements, rows, light, hiddenEdges: edges.length - resting.length };
}
