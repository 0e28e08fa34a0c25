// A list of code lines. Only those in view are in the document, so its length costs nothing.

/** Lines drawn beyond each edge, so that scrolling shows no gap. */
const SPARE_ROWS = 40;

/** Comments, strings, names with a sigil, words and numbers, in CUDA, IR and PTX alike. */
const TOKEN = /(\/\/.*|"[^"]*"|[%@][\w.$]+|[A-Za-z_#$][\w.$]*|\d[\w.]*)/;
const KEYWORD =
  /^(#\w+|__\w+__|__syncthreads|if|else|for|while|do|return|break|continue|switch|case|template|struct|const|constexpr|extern|define|label|to)$/;
const TYPE = /^(i\d+|u?int\d?|float\d?|double|half|void|ptr|bool|char|short|long|unsigned|auto|size_t)$/;

/** @param {string} token @param {boolean} isOpcode */
function tokenClass(token, isOpcode) {
  if (token.startsWith("//")) return "remark";
  if (/^[%@]/.test(token)) return "name";
  if (/^[\d"]/.test(token)) return "literal";
  if (isOpcode || KEYWORD.test(token)) return "keyword";
  return TYPE.test(token) ? "type" : "";
}

/** @param {string} text @param {boolean} hasOpcodes Whether an indented line's first word is one. */
function highlight(text, hasOpcodes) {
  let awaitsOpcode = hasOpcodes && /^\s+[^\s.]/.test(text);
  return text.split(TOKEN).map((part, index) => {
    if (index % 2 === 0) return part;
    const isOpcode = awaitsOpcode && /^[a-z]/.test(part);
    awaitsOpcode &&= !isOpcode;
    return html("span", { class: tokenClass(part, isOpcode) }, [part]);
  });
}

class Pane {
  /** @param {string} id @param {(pane: Pane, row: Row) => void} onSelect */
  constructor(id, onSelect) {
    this.element = byId(id);
    this.sheet = this.element.appendChild(html("div", { class: "sheet" }));
    this.onSelect = onSelect;
    /** @type {Row[]} */
    this.rows = [];
    /** @type {Place | null} */
    this.place = null;
    this.cursor = -1;
    this.element.addEventListener("scroll", () => this.draw());
    this.element.addEventListener("keydown", (event) => this.onKey(event));
    this.element.addEventListener("click", (event) => {
      const offset = event.clientY - this.sheet.getBoundingClientRect().top;
      // Dragging across text selects it for copying, and redrawing would undo that.
      if (getSelection()?.isCollapsed) this.select(Math.floor(offset / this.rowHeight()));
    });
    new ResizeObserver(() => this.draw()).observe(this.element);
  }

  rowHeight() {
    return parseFloat(getComputedStyle(this.element).lineHeight);
  }

  /** @param {Row[]} rows */
  show(rows) {
    this.rows = rows;
    this.cursor = -1;
    const width = (/** @type {Row} */ row) => row.text.replaceAll("\t", "    ").length + (row.comment?.length ?? 0);
    this.sheet.style.minWidth = `${rows.reduce((most, row) => Math.max(most, width(row)), 0) + 10}ch`;
    this.draw();
  }

  /** @param {number} index */
  select(index) {
    if (!this.rows[index]) return;
    this.cursor = index;
    this.reveal(index);
    this.onSelect(this, this.rows[index]);
  }

  /** Marks the lines that came from `place`. @param {Place | null} place @param {boolean} scrolls */
  follow(place, scrolls) {
    this.place = place;
    if (scrolls) {
      this.cursor = -1;
      this.reveal(this.rows.findIndex((row) => this.isLinked(row)));
    }
    this.draw();
  }

  /** @param {Row} row */
  isLinked(row) {
    return row.places.some((place) => isSamePlace(place, this.place));
  }

  /** Scrolls a line into view, unless it is there. @param {number} index */
  reveal(index) {
    const { scrollTop, clientHeight } = this.element;
    const top = index * this.rowHeight();
    if (index >= 0 && (top < scrollTop || top + this.rowHeight() > scrollTop + clientHeight)) {
      this.element.scrollTop = top - clientHeight / 3;
    }
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const distance = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (distance === undefined) return;
    event.preventDefault();
    const firstInView = Math.ceil(this.element.scrollTop / this.rowHeight());
    const linked = this.rows.findIndex((row) => this.isLinked(row));
    const next = this.cursor >= 0 ? this.cursor + distance : linked >= 0 ? linked : firstInView;
    this.select(this.rows[next]?.kind === "counts" ? next + distance : next);
  }

  draw() {
    const height = this.rowHeight();
    this.sheet.style.height = `${this.rows.length * height}px`;
    const first = Math.max(0, Math.floor(this.element.scrollTop / height) - SPARE_ROWS);
    const count = Math.ceil(this.element.clientHeight / height) + 2 * SPARE_ROWS;
    this.sheet.style.paddingTop = `${first * height}px`;
    const rows = this.rows.slice(first, first + count);
    this.sheet.replaceChildren(...rows.map((row, offset) => this.drawRow(row, first + offset)));
  }

  /** @param {Row} row @param {number} index */
  drawRow(row, index) {
    const classes = ["row", row.kind ?? "", this.isLinked(row) ? "linked" : "", index === this.cursor ? "cursor" : ""];
    const gutter = html("span", { class: "gutter" }, [row.gutter]);
    gutter.style.setProperty("--heat", String(row.heat ?? 0));
    const text = html("span", { class: "text" }, highlight(row.text, this.element.id !== "source"));
    const tone = /divergent|conflict/.test(row.comment ?? "") ? "comment alarming" : "comment";
    const comment = row.comment ? [html("span", { class: tone }, [row.comment])] : [];
    return html("div", { class: classes.join(" ") }, [gutter, text, ...comment]);
  }
}
