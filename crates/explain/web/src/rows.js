// Turns the page's data into the rows of the three panes.

/** @param {Step} step @returns {Promise<Snapshot>} */
function unpack(step) {
  const bytes = Uint8Array.from(atob(step.snapshot), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

/** @param {string} text */
function linesOf(text) {
  return text.replace(/\r?\n$/, "").split(/\r?\n/);
}

/** @param {LineProfile} counts */
function describeProfile(counts) {
  const number = (/** @type {number} */ count) => count.toLocaleString("en");
  const parts = [
    `${number(counts.instructions)} instructions`,
    counts.divergentBranches > 0 && `${number(counts.divergentBranches)} divergent`,
    counts.sectors > 0 && `${number(counts.sectors)} sectors (ideal ${number(counts.idealSectors)})`,
    counts.bankConflicts > 0 && `${number(counts.bankConflicts)} bank conflicts`,
  ];
  return parts.filter(Boolean).join(", ");
}

/** @param {PageData} data @param {number} file @param {boolean} showsProfile @returns {Row[]} */
function sourceRows(data, file, showsProfile) {
  const profile = new Map(data.profile.filter(({ place }) => place[0] === file).map((line) => [line.place[1], line]));
  const hottest = data.profile.reduce((most, line) => Math.max(most, line.instructions), 1);
  return linesOf(data.files[file]?.text ?? "").flatMap((text, index) => {
    /** @type {Row} */
    const line = { text, gutter: String(index + 1), places: [[file, index + 1]] };
    const counts = showsProfile ? profile.get(index + 1) : undefined;
    if (!counts) return [line];
    // The counts take a row of their own, under the line's first word, since a pane has no room for both.
    const heat = counts.instructions / hottest;
    const indentation = text.slice(0, text.length - text.trimStart().length);
    const label = { text: indentation, gutter: "", kind: "counts", comment: describeProfile(counts) };
    return [{ ...line, heat }, { ...line, heat, ...label }];
  });
}

/** The lines of one function, or of the whole file. @param {PageData} data @param {string | null} symbol */
function ptxRows(data, symbol) {
  /** @type {Row[]} */
  const rows = linesOf(data.ptx).map((text, index) => {
    const place = data.ptxPlaces[index];
    return { text, gutter: String(index + 1), places: place ? [place] : [] };
  });
  if (symbol === null) return rows;
  const start = rows.findLastIndex(({ text }) => /^\S/.test(text) && text.includes(` ${symbol}(`));
  if (start < 0) return [{ text: "// No PTX of its own: it was inlined, or never called.", gutter: "", places: [] }];
  return rows.slice(start, rows.findIndex(({ text }, index) => index > start && text === "}") + 1);
}

/** @param {string} text @returns {Row[]} */
function plainRows(text) {
  return linesOf(text).map((line) => ({ text: line, gutter: "", places: [] }));
}

/**
 * The IR after a pass. With `before`, what the pass removed stands after the last line that it kept.
 * @param {Snapshot} after @param {Snapshot | null} before @param {string} overlay
 */
function irRows(after, before, overlay) {
  const [oldKeys, newKeys] = [new Set(before?.keys ?? after.keys), new Set(after.keys)];
  /** @type {Map<number, Row[]>} */
  const removed = new Map();
  let kept = after.keys[0];
  before?.keys.forEach((key, index) => {
    if (newKeys.has(key)) kept = key;
    else if (before.lines[index] !== "") {
      if (!removed.has(kept)) removed.set(kept, []);
      removed.get(kept)?.push({ text: before.lines[index], gutter: "−", places: before.places[index], kind: "removed" });
    }
  });
  return after.lines.flatMap((text, line) => {
    const key = after.keys[line];
    const isNew = !oldKeys.has(key) && text !== "";
    const comment = after.overlays[overlay]?.[line];
    /** @type {Row} */
    const row = { text, line, comment, places: after.places[line], gutter: isNew ? "+" : "", kind: isNew ? "added" : "" };
    const gone = removed.get(key) ?? [];
    removed.delete(key);
    return [row, ...gone];
  });
}
