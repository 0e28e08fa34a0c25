// Holds what is on show, and connects the controls to it.

/** @type {PageData} */
const data = JSON.parse(byId("data").textContent ?? "");

const control = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (byId(id));

const view = {
  /** @type {FunctionHistory | undefined} With none, the whole module. */
  history: data.timeline[0],
  step: 0,
  file: 0,
  /** @type {Place | null} */
  place: null,
  /** Counts requests, so that a snapshot that arrives late is dropped. */
  request: 0,
};

const panes = {
  source: new Pane("source", onRowSelected),
  ir: new Pane("ir", onRowSelected),
  ptx: new Pane("ptx", onRowSelected),
};

/** @param {Pane} origin @param {Row} row */
function onRowSelected(origin, row) {
  showPlace(row.places[0] ?? null, origin);
}

/** Highlights a source line and its counterparts. @param {Place | null} place @param {Pane} [origin] */
function showPlace(place, origin) {
  view.place = place;
  if (place && place[0] !== view.file) showFile(place[0]);
  for (const pane of Object.values(panes)) pane.follow(place, pane !== origin);
}

/** @param {number} file */
function showFile(file) {
  view.file = file;
  control("file").value = String(file);
  panes.source.show(sourceRows(data, file, control("profile").checked));
}

/** Selects a line of the snapshot in the IR pane. @param {number} line */
function showIrLine(line) {
  panes.ir.select(panes.ir.rows.findIndex((row) => row.line === line));
  panes.ir.element.scrollIntoView({ block: "nearest" });
}

/** @param {FunctionHistory | undefined} history */
async function showFunction(history) {
  view.history = history;
  document.body.classList.toggle("whole-module", !history);
  const ends = ["input", "optimised"].map((name, index) => html("li", {}, [button({}, [name], () => showStep(index))]));
  byId("passes").replaceChildren(...(history ? passList(history.steps, showStep) : ends));
  byId("peers").replaceChildren(...peerFigures(data, history?.symbol));
  byId("blocked").replaceChildren(...remarkList(history?.blocked ?? [], true, showPlace));
  panes.ptx.show(ptxRows(data, history?.symbol ?? null));
  const start = history && (await unpack(history.steps[0])).places.flat()[0];
  showFile(start?.[0] ?? view.file);
  panes.source.reveal(panes.source.rows.findIndex((row) => row.gutter === String(start?.[1] ?? 1)));
  await showStep(0);
}

/** @param {number} index */
async function showStep(index) {
  const buttons = [...byId("passes").querySelectorAll("button")];
  if (!buttons[index]) return;
  view.step = index;
  const request = ++view.request;
  const hadFocus = byId("passes").contains(document.activeElement);
  buttons.forEach((item, position) => fill(item, { "aria-current": String(position === index), tabindex: position === index ? 0 : -1 }, []));
  if (hadFocus) buttons[index].focus();
  byId("passes").scrollTop = buttons[index].offsetTop - byId("passes").clientHeight / 2;
  const steps = view.history?.steps;
  if (steps) {
    const [after, before] = await Promise.all([unpack(steps[index]), index > 0 && control("diff").checked ? unpack(steps[index - 1]) : null]);
    if (request !== view.request) return;
    showSnapshot(steps, after, before);
  } else {
    panes.ir.show(plainRows(index === 0 ? data.inputIr : data.optimizedIr));
  }
  document.body.dataset.step = String(index);
}

/** @param {Step[]} steps @param {Snapshot} after @param {Snapshot | null} before */
function showSnapshot(steps, after, before) {
  const step = steps[view.step];
  byId("summary").replaceChildren(...stepSummary(step, steps[view.step - 1]));
  byId("remarks").replaceChildren(...remarkList(step.remarks, false, showPlace));
  showChart();
  panes.ir.show(irRows(after, before, control("overlay").value));
  if (view.place) panes.ir.follow(view.place, true);
  else panes.ir.reveal(panes.ir.rows.findIndex((row) => row.kind));
  const pickBlock = (/** @type {BlockNode} */ block) => showIrLine(block.line);
  byId("flow").replaceChildren(drawControlFlow(after.blocks, pickBlock));
  byId("dominators").replaceChildren(drawDominators(after.blocks, pickBlock));
  byId("live").replaceChildren(...liveList(after, showPlace));
  byId("peak").onclick = () => showIrLine(after.peakLine);
}

function showChart() {
  const steps = view.history?.steps;
  if (steps) byId("chart").replaceChildren(drawChart(steps, view.step, byId("chart").clientWidth, showStep));
}

/** @param {number} change */
function zoom(change) {
  const size = parseFloat(getComputedStyle(document.documentElement).fontSize) + change;
  document.documentElement.style.fontSize = `${Math.min(32, Math.max(10, size))}px`;
  Object.values(panes).forEach((pane) => pane.draw());
}

function switchTheme() {
  const style = document.documentElement.style;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
}

function nextOverlay() {
  const select = /** @type {HTMLSelectElement} */ (byId("overlay"));
  select.selectedIndex = (select.selectedIndex + 1) % select.length;
  showStep(view.step);
}

/** @type {Record<string, () => unknown>} */
const SHORTCUTS = {
  "]": () => showStep(view.step + 1),
  "[": () => showStep(view.step - 1),
  o: nextOverlay,
  d: () => control("diff").click(),
  t: switchTheme,
  "+": () => zoom(2),
  "-": () => zoom(-2),
  Escape: () => showPlace(null),
};

/** Gives a section a button that makes it fill the window, and shrinks it again. @param {Element} section */
function addEnlarger(section) {
  const attributes = { class: "enlarge", "aria-label": "Fill the window", "aria-pressed": "false" };
  const toggle = button(attributes, ["⤢"], () => toggle.setAttribute("aria-pressed", String(section.classList.toggle("enlarged"))));
  section.querySelector("h3")?.prepend(toggle);
}

function connectControls() {
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(SHORTCUTS, event.key)) return;
    event.preventDefault();
    SHORTCUTS[event.key]();
  });
  byId("passes").addEventListener("keydown", (event) => {
    const last = byId("passes").children.length - 1;
    const target = { ArrowDown: view.step + 1, ArrowUp: view.step - 1, Home: 0, End: last }[event.key];
    if (target === undefined) return;
    event.preventDefault();
    showStep(target);
  });
  byId("function").onchange = () => showFunction(data.timeline[Number(control("function").value)]);
  byId("file").onchange = byId("profile").onchange = () => showFile(Number(control("file").value));
  byId("overlay").onchange = byId("diff").onchange = () => showStep(view.step);
  for (const item of document.querySelectorAll("button[data-key]")) item.addEventListener("click", SHORTCUTS[item.getAttribute("data-key") ?? ""]);
  new ResizeObserver(showChart).observe(byId("chart"));
}

function start() {
  document.title = `${data.title} · warpcc explain`;
  byId("title").textContent = data.title;
  byId("settings").textContent = data.settings;
  const options = (/** @type {string[]} */ names) => names.map((name, value) => html("option", { value }, [name]));
  byId("function").replaceChildren(...options([...data.timeline.map(({ name }) => name), "the whole module"]));
  byId("file").replaceChildren(...options(data.files.map(({ name }) => name)));
  byId("file").hidden = data.files.length < 2;
  byId("profile-label").hidden = data.profile.length === 0;
  document.querySelectorAll("section").forEach(addEnlarger);
  connectControls();
  showFunction(view.history);
}

start();
