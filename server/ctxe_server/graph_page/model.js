// The files, their folders and the imports between them. Nothing here touches the page.

const MAX_NODES = 36;

const byRank = (a, b) => b.rank - a.rank || b.files.length - a.files.length || (a.path < b.path ? -1 : 1);
const holds = (node, entry) => node === entry || (node.kind === "folder" && entry.path.startsWith(node.path));

function buildModel({ paths, unescaped, damping, ranks, imports, cycles, unsaved }) {
  const leastRank = ranks.reduce((least, rank) => Math.min(least, rank), 1);
  const newFolder = (path, parent) => ({ kind: "folder", path, parent, children: [], files: [], rank: leastRank, totalRank: 0 });
  const root = newFolder("", null);
  const folders = new Map([["", root]]);

  function parentOf(path) {
    const parentPath = path.slice(0, path.lastIndexOf("/", path.length - 2) + 1);
    if (!folders.has(parentPath)) {
      const folder = newFolder(parentPath, parentOf(parentPath));
      folder.parent.children.push(folder);
      folders.set(parentPath, folder);
    }
    return folders.get(parentPath);
  }

  const files = paths.map((path, at) => {
    const file = { kind: "file", path, realPath: unescaped[at] ?? path, parent: parentOf(path), rank: ranks[at], importers: [] };
    file.files = [file];
    file.parent.children.push(file);
    for (let folder = file.parent; folder; folder = folder.parent) {
      folder.files.push(file);
      folder.totalRank += file.rank;
    }
    return file;
  });
  files.forEach((file, at) => {
    file.imports = imports[at].map(([target]) => files[target]);
    const statements = imports[at].reduce((sum, [, count]) => sum + count, 0);
    for (const [target, count] of imports[at]) {
      files[target].importers.push(file);
      // A folder is ranked as if it were one file, by the imports from outside it. Its number of files plays no part.
      for (let folder = files[target].parent; !holds(folder, file); folder = folder.parent) {
        folder.rank += (damping * file.rank * count) / statements;
      }
    }
  });
  for (const members of cycles) {
    const cycle = members.map((at) => files[at]).sort(byRank);
    for (const file of cycle) file.cycle = cycle;
  }
  for (const at of unsaved) files[at].unsaved = true;
  return { root, folders, entries: [...folders.values(), ...files].slice(1).sort(byRank) };
}

/** The first folder at or below this one that holds more than a single folder. */
function firstFork(folder) {
  const [only, other] = folder.children;
  return only?.kind === "folder" && !other ? firstFork(only) : folder;
}

/** What a folder shows, the highest rank first. A child that outweighs all the others is shown by its parts. */
function contentsOf(folder) {
  const dominates = (node) => node.kind === "folder" && node.totalRank > folder.totalRank * 0.6;
  let nodes = folder.children;
  for (let big; (big = nodes.find(dominates)) && nodes.length + big.children.length <= MAX_NODES; ) {
    nodes = nodes.flatMap((node) => (node === big ? big.children : node));
  }
  return [...nodes].sort(byRank);
}

/** A screenful of the contents, with one node that stands for the later pages. */
function pageOf(folder, page) {
  const nodes = contentsOf(folder).slice(page * MAX_NODES);
  const later = nodes.splice(MAX_NODES);
  if (!later.length) return nodes;
  return [...nodes, { kind: "rest", path: folder.path, count: later.length, files: later.flatMap((node) => node.files) }];
}

/** One edge for each pair of nodes with imports between their files. */
function edgesAmong(nodes) {
  const holder = new Map(nodes.flatMap((node) => node.files.map((file) => [file, node])));
  return nodes.flatMap((source) => {
    const edges = new Map();
    for (const file of source.files) {
      for (const imported of file.imports) {
        const target = holder.get(imported);
        if (!target || target === source) continue;
        if (!edges.has(target)) edges.set(target, { source, target, count: 0, cyclic: false });
        edges.get(target).count += 1;
        edges.get(target).cyclic ||= Boolean(file.cycle) && file.cycle === imported.cycle;
      }
    }
    return [...edges.values()];
  });
}

/** The files outside a node that its files reach by `relation`, each with how many of them do. */
function neighboursOf(node, relation) {
  const own = new Set(node.files);
  const counts = new Map();
  for (const other of node.files.flatMap((file) => file[relation])) {
    if (!own.has(other)) counts.set(other, (counts.get(other) ?? 0) + 1);
  }
  return [...counts].sort((a, b) => b[1] - a[1] || byRank(a[0], b[0]));
}

function cyclesIn(node) {
  const cycles = new Set(node.files.map((file) => file.cycle).filter(Boolean));
  return [...cycles].sort((a, b) => b.length - a.length);
}

/** The fewest imports that lead from a file of a cycle back to it. */
function shortestLoop(start) {
  const routes = new Map([[start, [start]]]);
  for (const [file, route] of routes) {
    for (const next of file.imports) {
      if (next === start && file !== start) return [...route, start];
      if (next.cycle === start.cycle && !routes.has(next)) routes.set(next, [...route, next]);
    }
  }
  return [];
}

/** The entries whose path holds every word; first those whose own name holds the last. */
function matching(entries, text) {
  const fold = (name) => name.normalize().toLowerCase();
  const words = fold(text).trim().split(/\s+/);
  const found = entries.filter((entry) => words.every((word) => fold(entry.path).includes(word)));
  const isNamed = (entry) => fold(entry.path.slice(entry.parent.path.length)).includes(words.at(-1));
  return [...found.filter(isNamed), ...found.filter((entry) => !isNamed(entry))];
}
