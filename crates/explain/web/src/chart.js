// The chart of instructions and register pressure through the passes. Each line has its own scale, from zero.

const CHART = { height: 84, top: 8, bottom: 8 };

/** @param {Step[]} steps @param {number} current @param {number} width @param {(index: number) => void} onPick */
function drawChart(steps, current, width, onPick) {
  const column = width / steps.length;
  const columns = steps.map((step, index) => {
    const title = svg("title", {}, [`${step.pass}: ${step.instructions} instructions, ${step.pressure} registers live`]);
    const attributes = { class: index === current ? "column current" : "column", x: index * column, width: column, height: CHART.height };
    const area = svg("rect", attributes, [title]);
    area.addEventListener("click", () => onPick(index));
    return area;
  });
  /** @param {"instructions" | "pressure"} series */
  const line = (series) => {
    const most = steps.reduce((greatest, step) => Math.max(greatest, step[series]), 1);
    const y = (/** @type {Step} */ step) => CHART.top + (1 - step[series] / most) * (CHART.height - CHART.top - CHART.bottom);
    const points = steps.map((step, index) => `${(index + 0.5) * column},${y(step)}`).join(" ");
    const dot = svg("circle", { cx: (current + 0.5) * column, cy: y(steps[current]), r: 4 });
    return svg("g", { class: series }, [svg("polyline", { points }), dot]);
  };
  const attributes = { width, height: CHART.height, role: "img", "aria-label": "Instructions and register pressure after each pass" };
  return svg("svg", attributes, [...columns, line("instructions"), line("pressure")]);
}
