// The parts of the page that are prose and lists: the passes, the remarks, the live variables and the figures.

/** @param {number} change */
function signed(change) {
  return change > 0 ? `+${change}` : change < 0 ? `−${-change}` : "";
}

/** @param {Step[]} steps @param {(index: number) => void} onPick */
function passList(steps, onPick) {
  return steps.map((step, index) => {
    const change = index === 0 ? 0 : step.instructions - steps[index - 1].instructions;
    const delta = html("span", { class: change > 0 ? "delta grew" : "delta" }, [signed(change)]);
    return html("li", {}, [button({}, [html("span", {}, [step.pass]), delta], () => onPick(index))]);
  });
}

/** @param {Step} step @param {Step | undefined} previous */
function stepSummary(step, previous) {
  /** @param {"instructions" | "pressure"} series @param {string} noun */
  const figure = (series, noun) => {
    const change = signed(previous ? step[series] - previous[series] : 0);
    return html("span", { class: `figure ${series}` }, [`${step[series]} ${noun}${change && ` (${change})`}`]);
  };
  const time = previous ? [html("span", { class: "figure" }, [`${step.microseconds} µs`])] : [];
  return [
    html("h2", {}, [step.pass]),
    html("p", {}, [...prose(step.description), "."]),
    html("p", { class: "figures" }, [figure("instructions", "instructions"), figure("pressure", "registers live at most"), ...time]),
  ];
}

/** @param {Place | null} place @param {(place: Place) => void} onPick */
function placeLink(place, onPick) {
  return place ? [button({ class: "link" }, [`line ${place[1]}`], () => onPick(place))] : [];
}

/** @param {Remark[]} remarks @param {boolean} namesPass @param {(place: Place) => void} onPick */
function remarkList(remarks, namesPass, onPick) {
  return remarks.map((remark) => {
    const pass = namesPass ? [html("span", { class: "tag" }, [remark.pass])] : [];
    const notes = remark.notes.map((note) => html("div", { class: "note" }, prose(note)));
    return html("li", { class: remark.isObstacle ? "obstacle" : "" }, [...placeLink(remark.place, onPick), ...pass, ...prose(remark.text), ...notes]);
  });
}

/** The source variables that are live at the peak, those that take most registers first. @param {Snapshot} snapshot @param {(place: Place) => void} onPick */
function liveList(snapshot, onPick) {
  /** @type {Map<string, {registers: number, values: string[], place: Place | null}>} */
  const variables = new Map();
  for (const live of snapshot.liveAtPeak) {
    const name = live.variable === null ? "temporaries" : `\`${live.variable}\``;
    const entry = variables.get(name) ?? { registers: 0, values: [], place: live.variable === null ? null : live.place };
    entry.registers += live.registers;
    entry.values.push(live.value);
    variables.set(name, entry);
  }
  const sorted = [...variables].filter(([, entry]) => entry.registers > 0).sort((first, second) => second[1].registers - first[1].registers);
  return sorted.map(([name, { registers, values, place }]) =>
    html("li", { title: values.join(" ") }, [html("span", { class: "count" }, [String(registers)]), ...prose(name), " ", ...placeLink(place, onPick)]),
  );
}

/** What ptxas made of the kernel, for each compiler that is installed. @param {PageData} data @param {string | undefined} symbol */
function peerFigures(data, symbol) {
  const row = data.figures.find(({ kernel }) => kernel === symbol);
  return /** @type {const} */ (["warpcc", "nvcc"]).flatMap((compiler) => {
    const figures = row?.[compiler];
    if (!figures) return [];
    const occupancy = figures.occupancy === null ? "" : `, ${Math.round(figures.occupancy * 100)}% occupancy`;
    const title = `From ptxas: ${figures.instructions} instructions, ${figures.spill_bytes} bytes spilt. Occupancy is for blocks of ${row.block_size}.`;
    return [html("span", { class: "peer", title }, [html("b", {}, [compiler]), ` ${figures.registers} registers${occupancy}`])];
  });
}
