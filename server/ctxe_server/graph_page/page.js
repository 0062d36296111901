// What the reader sees and does. Names reach the page as text nodes alone.

const MAX_ROWS = 12;
const MAX_MATCHES = 50;
const MOVES = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

const [trail, search, canvas, panel, data] = ["trail", "search", "canvas", "panel", "graph"].map((id) => document.getElementById(id));
const { root, folders, entries } = buildModel(JSON.parse(data.textContent));
const state = { folder: root, page: 0, nodes: [], selected: null, drawing: null };

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** A long path in it breaks after a slash. */
function button(text, action) {
  const parts = text.split(/(?<=\/)/).flatMap((part) => [part, element("wbr")]);
  return Object.assign(element("button", ...parts), { onclick: action });
}

const share = (node) => `${((100 * node.rank) / root.totalRank).toPrecision(2).replace("1.0e+2", "100")}%`;
const shortPath = (entry) => entry.path.slice(firstFork(root).path.length) || entry.path;
const nameOf = (node) => (node.kind === "rest" ? `${node.count.toLocaleString("en")} more…` : node.path.slice(state.folder.path.length));

/** The nodes at the canvas's present size. */
function draw() {
  const hadFocus = canvas.contains(document.activeElement);
  state.drawing = drawGraph(state.nodes, nameOf, canvas.clientWidth, canvas.clientHeight);
  const { picture, elements, light } = state.drawing;
  for (const [node, drawn] of elements) {
    drawn.onclick = () => select(node);
    drawn.ondblclick = () => open(node);
    drawn.onkeydown = (event) => pressOnNode(event, node);
    drawn.onkeyup = (event) => event.key === "Tab" && !search.value && select(node);
    // Not on entering: a pointer at rest enters whatever is drawn under it.
    drawn.onmousemove = () => light(node);
    drawn.onmouseleave = () => light(state.selected);
  }
  picture.onclick = (event) => event.target === picture && select(null);
  canvas.replaceChildren(elements.size ? picture : element("p", "This project has no source files."));
  markSelected();
  if (hadFocus) elements.get(state.selected)?.focus({ preventScroll: true });
}

/** The graph is one stop for the Tab key, so that the next stop is the details. */
function markSelected() {
  const { elements, rows, light } = state.drawing;
  for (const [node, drawn] of elements) {
    drawn.classList.toggle("selected", node === state.selected);
    drawn.tabIndex = node === (state.selected ?? rows[0][0]) ? 0 : -1;
  }
  light(state.selected);
}

const currentPlace = () => ({ folder: state.folder.path, page: state.page, selected: state.selected?.path, search: search.value });

/** The place may be from an earlier graph of the project, whose folders and pages are gone. */
function show(place) {
  state.folder = folders.get(place.folder) ?? firstFork(root);
  state.page = place.page * MAX_NODES < contentsOf(state.folder).length ? place.page : 0;
  state.nodes = pageOf(state.folder, state.page);
  state.selected = state.nodes.find((node) => node.path === place.selected) ?? null;
  search.value = place.search ?? "";
  draw();
  canvas.scrollTop = 0;
  state.drawing.elements.get(state.selected)?.focus();
  showTrail();
  showPanel();
}

function go(folder, page = 0, selected) {
  show({ folder: folder.path, page, selected });
  host.keep(currentPlace(), true);
}

/** Show a folder at the page that has this entry, or a part of it, and select that. */
function goNear(folder, entry) {
  const contents = contentsOf(folder);
  const position = contents.findIndex((node) => holds(node, entry) || holds(entry, node));
  go(folder, Math.floor(position / MAX_NODES), contents[position].path);
}

function showTrail() {
  const steps = state.page ? [button(`page ${state.page + 1}`, () => select(null))] : [];
  for (let folder = state.folder; folder; folder = folder.parent) {
    const name = folder.parent ? folder.path.slice(folder.parent.path.length, -1) : trail.dataset.root;
    const fork = firstFork(folder);
    steps.unshift(button(name, () => (holds(state.folder, fork) ? go(fork) : goNear(fork, state.folder))));
  }
  trail.replaceChildren(...steps);
}

function select(node) {
  state.selected = node;
  search.value = "";
  markSelected();
  state.drawing.elements.get(node)?.focus();
  showPanel();
  host.keep(currentPlace());
}

function open(node) {
  if (node.kind === "rest") return go(state.folder, state.page + 1);
  if (node.kind === "folder") return go(firstFork(node));
  select(node);
  if (host.openFile) host.openFile(node.realPath);
  else panel.focus();
}

/** Go to where an entry is drawn, and select it. */
function reveal(entry) {
  if (contentsOf(entry.parent).includes(entry)) goNear(entry.parent, entry);
  else open(entry);
}

function goUp() {
  // The node for the later pages has its folder's path.
  if (state.page) return go(state.folder, state.page - 1, state.folder.path);
  let folder = state.folder;
  while (folder.parent && firstFork(folder.parent) === state.folder) folder = folder.parent;
  if (folder.parent) goNear(folder.parent, folder);
}

/** A heading and rows of [entry, note], of which the first are shown until the reader asks for all. */
function section(heading, rows, most = MAX_ROWS) {
  const item = ([entry, note]) => element("li", button(shortPath(entry), () => reveal(entry)), element("span", note));
  const list = element("ul", ...rows.slice(0, most).map(item));
  const more = button(`Show all ${rows.length.toLocaleString("en")}`, () => {
    more.remove();
    for (const row of rows.slice(most)) list.append(item(row));
    list.children[most].firstChild.focus();
  });
  return rows.length ? [element("h2", heading), list, ...(rows.length > most ? [more] : [])] : [];
}

function cycleSection(node) {
  if (node.kind !== "file") {
    const lead = (cycle) => node.files.filter((file) => file.cycle === cycle).sort(byRank)[0];
    return section("Import cycles", cyclesIn(node).map((cycle) => [lead(cycle), counted(cycle.length, "file")]));
  }
  if (!node.cycle) return [];
  const loop = shortestLoop(node).map((file, step, all) => [file, step < all.length - 1 ? "imports ↓" : ""]);
  return section(`Shortest loop, in a cycle of ${counted(node.cycle.length, "file")}`, loop);
}

function details(node) {
  const isFile = node.kind === "file";
  const neighbours = (relation) => neighboursOf(node, relation).map(([file, count]) => [file, isFile ? share(file) : `×${count}`]);
  const importers = neighbours("importers");
  const rank = isFile ? `${share(node)} of PageRank` : node.parent && importers.length && `${share(node)} of PageRank comes to it from outside`;
  const facts = [!isFile && counted(node.files.length, "file"), rank, node.unsaved && "unsaved"];
  const thinned = node === state.folder && state.drawing.hiddenEdges;
  return [
    element("h1", node.kind === "rest" ? nameOf(node) : node.path || trail.dataset.root),
    element("p", facts.filter(Boolean).join(" · ")),
    ...(thinned ? [element("p", "Only each node's strongest imports are drawn. Point at a node to see all of its own.")] : []),
    ...((isFile && !host.openFile) || node === state.folder ? [] : [button("Open", () => open(node))]),
    ...(isFile ? [] : section("Highest rank", [...node.files].sort(byRank).map((file) => [file, share(file)]))),
    ...cycleSection(node),
    ...section("Imports", neighbours("imports")),
    ...section("Imported by", importers),
  ];
}

function matches() {
  const rows = matching(entries, search.value).map((entry) => [entry, share(entry)]);
  return rows.length ? section(`Matches: ${rows.length.toLocaleString("en")}`, rows, MAX_MATCHES) : [element("p", "No path matches.")];
}

function showPanel() {
  panel.replaceChildren(...(search.value.trim() ? matches() : details(state.selected ?? state.folder)));
  panel.scrollTop = 0;
}

function pressOnNode(event, node) {
  const { rows } = state.drawing;
  if (event.key in MOVES) {
    const [down, right] = MOVES[event.key];
    const level = rows.findIndex((row) => row.includes(node));
    const row = rows[level + down] ?? rows[level];
    select(row[Math.max(0, Math.min(row.length - 1, rows[level].indexOf(node) + right))]);
  } else if (event.key === "Enter" || event.key === " ") {
    open(node);
  } else {
    return;
  }
  event.preventDefault();
  event.stopPropagation();
}

function pressInSearch(event) {
  const first = search.value.trim() && panel.querySelector("button");
  if (!first || !["Enter", "ArrowDown"].includes(event.key)) return;
  event.preventDefault();
  if (event.key === "Enter") first.click();
  else first.focus();
}

function pressElsewhere(event) {
  if (event.key === "Escape") {
    search.blur();
    return select(null);
  }
  if (event.target === search || event.ctrlKey || event.metaKey || event.altKey) return;
  const rowStep = panel.contains(event.target) && MOVES[event.key]?.[0];
  const buttons = [...panel.querySelectorAll("button")];
  if (event.key === "/") search.focus();
  else if (event.key === "Backspace") goUp();
  else if (rowStep) buttons[buttons.indexOf(event.target) + rowStep]?.focus();
  else if (event.key in MOVES && state.drawing.rows.length) select(state.selected ?? state.drawing.rows[0][0]);
  else return;
  event.preventDefault();
}

search.oninput = () => {
  showPanel();
  host.keep(currentPlace());
};
search.onkeydown = pressInSearch;
document.onkeydown = pressElsewhere;
// A panel that is hidden has no width.
window.onresize = () => canvas.clientWidth && draw();
window.onpopstate = () => show(host.kept() ?? start);
document.getElementById("opens-files").hidden = !host.openFile;
const start = { folder: firstFork(root).path, page: 0 };
show(host.kept() ?? start);
