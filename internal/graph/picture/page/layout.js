// Places boxes in rows, so that no two overlap and none has to shrink: a graph too large for the
// window grows downwards. A force layout can promise neither.

/**
 * @typedef {{width: number, height: number, x: number, y: number}} Box x and y are its centre.
 * @typedef {{from: Box, to: Box, weight: number}} Edge
 * @typedef {Map<Box, {box: Box, weight: number, drop: number}[]>} Neighbours drop is 1 where the neighbour is used.
 */

const margin = { side: 14, top: 46, bottom: 18 };
const leastGap = { across: 12, down: 18 };
const mostGapDown = 96;
const rounds = 40;

/**
 * Sets each box's position, and returns the height that they take.
 * @param {Box[]} boxes @param {Edge[]} edges @param {number} width @param {number} height
 */
export function arrange(boxes, edges, width, height) {
  /** @type {Neighbours} */
  const neighbours = new Map(boxes.map((box) => [box, []]));
  for (const { from, to, weight } of edges) {
    neighbours.get(from)?.push({ box: to, weight, drop: 1 });
    neighbours.get(to)?.push({ box: from, weight, drop: -1 });
  }
  const linked = boxes.filter((box) => neighbours.get(box)?.length);
  const alone = boxes.filter((box) => !neighbours.get(box)?.length);
  const room = width - 2 * margin.side;
  const rows = intoRows(byDepth(linked, neighbours), room, Math.sqrt(1.5 * linked.length));
  rows.push(...intoRows(alone, room, 1));

  for (const row of rows) spread(row, room);
  for (let round = 0; round < rounds; round++) {
    for (const row of rows) {
      for (const box of row) box.x = mean(neighbours.get(box) ?? [], (other) => other.box.x) ?? box.x;
      row.sort((a, b) => a.x - b.x);
      spread(row, room);
    }
  }
  return stack(rows, height);
}

/**
 * @template {{weight: number}} T
 * @param {T[]} items @param {(item: T) => number} value
 */
function mean(items, value) {
  const weight = items.reduce((sum, item) => sum + item.weight, 0);
  return weight === 0 ? undefined : items.reduce((sum, item) => sum + item.weight * value(item), 0) / weight;
}

/** Sorts users before what they use, as far as cycles allow. @param {Box[]} boxes @param {Neighbours} neighbours */
function byDepth(boxes, neighbours) {
  for (const box of boxes) box.y = 0;
  for (let round = 0; round < rounds; round++) {
    for (const box of boxes) {
      const wanted = mean(neighbours.get(box) ?? [], (other) => other.box.y - other.drop) ?? 0;
      box.y = (box.y + wanted) / 2;
    }
  }
  return boxes.toSorted((a, b) => a.y - b.y);
}

/** Cuts boxes into rows of about one width. @param {Box[]} boxes @param {number} room @param {number} fewest */
function intoRows(boxes, room, fewest) {
  const total = boxes.reduce((sum, box) => sum + box.width + leastGap.across, 0);
  const share = total / Math.max(Math.round(fewest), Math.ceil(total / (0.9 * room)));
  /** @type {Box[][]} */
  const rows = [];
  let [taken, placed] = [Infinity, 0];
  for (const box of boxes) {
    if (taken + box.width > room || placed + box.width / 2 > share * rows.length) {
      rows.push([]);
      taken = 0;
    }
    rows[rows.length - 1].push(box);
    taken += box.width + leastGap.across;
    placed += box.width + leastGap.across;
  }
  return rows;
}

/** @param {Box[]} row @param {number} room */
function spread(row, room) {
  const gap = (room - row.reduce((sum, box) => sum + box.width, 0)) / row.length;
  let left = margin.side + gap / 2;
  for (const box of row) {
    box.x = left + box.width / 2;
    left += box.width + gap;
  }
}

/** @param {Box[][]} rows @param {number} height */
function stack(rows, height) {
  const heights = rows.map((row) => Math.max(...row.map((box) => box.height)));
  const filled = heights.reduce((sum, each) => sum + each, margin.top + margin.bottom);
  const gaps = Math.max(1, rows.length - 1);
  const gap = Math.max(leastGap.down, Math.min(mostGapDown, (height - filled) / gaps));
  let top = margin.top + Math.max(0, height - filled - gap * gaps) / 2;
  rows.forEach((row, i) => {
    for (const box of row) box.y = top + heights[i] / 2;
    top += heights[i] + gap;
  });
  return Math.max(height, Math.floor(filled + gap * gaps));
}

/** Returns an SVG path from the edge of one box to that of another. @param {Box} from @param {Box} to */
export function curve(from, to) {
  const down = Math.sign(to.y - from.y);
  // Two arrows between the same boxes must not coincide, so each keeps to its own side.
  const lane = 4 * down;
  const across = Math.sign(to.x - from.x);
  /** @param {Box} box @param {Box} other */
  const port = (box, other) => box.x + lane + 0.35 * box.width * Math.tanh((other.x - box.x) / 250);
  const [leaves, arrives] = down === 0 ? [-across, -across] : [down, -down];
  const [x1, y1] = [port(from, to), from.y + (leaves * from.height) / 2];
  const [x2, y2] = [port(to, from), to.y + (arrives * to.height) / 2];
  const bend = down === 0 ? 22 : Math.min(60, Math.abs(y2 - y1) / 2);
  const lean = (x2 - x1) / 6;
  return `M${x1} ${y1}C${x1 + lean} ${y1 + leaves * bend} ${x2 - lean} ${y2 + arrives * bend} ${x2} ${y2}`;
}
