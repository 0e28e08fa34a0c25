// Draws the control-flow graph and the dominator tree.

const NODE = { width: 112, height: 28, across: 132, down: 48, margin: 14 };

/** @typedef {{x: number, y: number}} Point */

/** Each block one level below its lowest predecessor. Reverse post-order tells back edges apart. @param {BlockNode[]} blocks */
function levelsOf(blocks) {
  const levels = blocks.map(() => 0);
  blocks.forEach((block, index) => {
    for (const next of block.successors) if (next > index) levels[next] = Math.max(levels[next], levels[index] + 1);
  });
  return levels;
}

/** @param {BlockNode[]} blocks @returns {Point[]} */
function layOutFlow(blocks) {
  const levels = levelsOf(blocks);
  /** @type {number[]} */
  const counts = [];
  const columns = levels.map((level) => (counts[level] = (counts[level] ?? 0) + 1) - 1);
  const widest = counts.reduce((most, count) => Math.max(most, count), 1);
  return levels.map((level, index) => ({ x: (columns[index] + (widest - counts[level]) / 2) * NODE.across, y: level * NODE.down }));
}

/** The largest subtree hangs straight down, and the others take the next free places to its right. @param {BlockNode[]} blocks @returns {Point[]} */
function layOutTree(blocks) {
  const sizes = blocks.map(() => 1);
  /** @type {number[][]} */
  const children = blocks.map(() => []);
  for (let index = blocks.length - 1; index > 0; index--) {
    const parent = blocks[index].dominator ?? 0;
    sizes[parent] += sizes[index];
    children[parent].push(index);
  }
  /** @type {number[]} */
  const firstFree = [];
  const points = blocks.map(() => ({ x: 0, y: 0 }));
  const stack = [{ index: 0, depth: 0, least: 0 }];
  for (let item = stack.pop(); item; item = stack.pop()) {
    const { index, depth, least } = item;
    const column = Math.max(least, firstFree[depth] ?? 0);
    firstFree[depth] = column + 1;
    points[index] = { x: column * NODE.across, y: depth * NODE.down };
    const smallestFirst = children[index].sort((first, second) => sizes[first] - sizes[second]);
    for (const child of smallestFirst) stack.push({ index: child, depth: depth + 1, least: column });
  }
  return points;
}

/** How far an edge that passes other blocks swings out. @param {Point} from @param {Point} to */
function swing(from, to) {
  return 22 + 9 * Math.min(8, Math.abs(to.y - from.y) / NODE.down);
}

/** Back edges swing out to the right, and edges that skip a level to the left. @param {Point} from @param {Point} to */
function edgePath(from, to) {
  const [side, middle] = [NODE.width / 2, NODE.height / 2];
  if (to.y - from.y === NODE.down) {
    const [top, bottom] = [from.y + NODE.height, to.y];
    return `M${from.x},${top} C${from.x},${top + 12} ${to.x},${bottom - 14} ${to.x},${bottom}`;
  }
  const direction = to.y > from.y ? -1 : 1;
  const outermost = direction * Math.max(direction * from.x, direction * to.x) + direction * (side + swing(from, to));
  const [start, end] = [from.y + middle + 6, to.y + middle - 6];
  return `M${from.x + direction * side},${start} C${outermost},${start} ${outermost},${end} ${to.x + direction * side},${end}`;
}

/** @param {BlockNode} block @param {Point} at @param {(block: BlockNode) => void} onPick */
function drawNode(block, at, onPick) {
  const facts = [block.isLoopHeader && "loop header", block.hasBarrier && "barrier", block.isDivergent && "divergent branch"];
  const label = [block.name, ...facts.filter(Boolean)].join(", ");
  const marks = `${block.isLoopHeader ? "↻ " : ""}${block.hasBarrier ? "▬ " : ""}${block.isDivergent ? "◆ " : ""}`;
  const room = 15 - marks.length;
  const classes = ["node", block.loopDepth > 0 && "in-loop", block.hasBarrier && "barrier", block.isDivergent && "divergent"];
  const attributes = { class: classes.filter(Boolean).join(" "), transform: `translate(${at.x},${at.y})`, tabindex: 0, role: "button" };
  const node = svg("g", attributes, [
    svg("title", {}, [label]),
    svg("rect", { x: -NODE.width / 2, width: NODE.width, height: NODE.height, rx: 6 }),
    svg("text", { y: NODE.height / 2 + 4 }, [marks + (block.name.length > room ? `${block.name.slice(0, room - 1)}…` : block.name)]),
  ]);
  node.addEventListener("click", () => onPick(block));
  node.addEventListener("keydown", (event) => event.key === "Enter" && onPick(block));
  return node;
}

/**
 * @param {BlockNode[]} blocks @param {Point[]} points
 * @param {[from: number, to: number, kind: string][]} edges
 * @param {(block: BlockNode) => void} onPick
 */
function drawGraph(blocks, points, edges, onPick) {
  const reach = edges.reduce((most, [from, to]) => (points[to].y - points[from].y === NODE.down ? most : Math.max(most, swing(points[from], points[to]))), 0);
  const pad = NODE.width / 2 + NODE.margin + reach;
  const width = points.reduce((most, point) => Math.max(most, point.x), 0) + 2 * pad;
  const height = points.reduce((most, point) => Math.max(most, point.y), 0) + NODE.height + 2 * NODE.margin;
  const paths = edges.map(([from, to, kind]) => svg("path", { class: `edge ${kind}`, d: edgePath(points[from], points[to]) }));
  const nodes = blocks.map((block, index) => drawNode(block, points[index], onPick));
  return svg("svg", { width, height, viewBox: `${-pad} ${-NODE.margin} ${width} ${height}` }, [...paths, ...nodes]);
}

/** @param {BlockNode[]} blocks @param {(block: BlockNode) => void} onPick */
function drawControlFlow(blocks, onPick) {
  /** @type {[number, number, string][]} */
  const edges = [];
  blocks.forEach((block, from) => {
    for (const to of block.successors) edges.push([from, to, `${block.isDivergent ? "divergent" : ""} ${to <= from ? "back" : ""}`]);
  });
  return drawGraph(blocks, layOutFlow(blocks), edges, onPick);
}

/** @param {BlockNode[]} blocks @param {(block: BlockNode) => void} onPick */
function drawDominators(blocks, onPick) {
  /** @type {[number, number, string][]} */
  const edges = [];
  blocks.forEach(({ dominator }, index) => dominator !== null && edges.push([dominator, index, ""]));
  return drawGraph(blocks, layOutTree(blocks), edges, onPick);
}
