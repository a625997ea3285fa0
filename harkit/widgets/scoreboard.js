// A line for each method: its label, its best scores, and its label over time.

function render({ model, el }) {
  const root = html("div", { class: "hk-own hk-scoreboard" });

  function choose(line, second) {
    model.set("chosen", { line, second });
    model.save_changes();
  }

  function strip({ over_time }, line, { seconds, colours }) {
    const spans = over_time.map(({ start, end, label }) => {
      const colour = Object.hasOwn(colours, label) ? colours[label] : "transparent";
      const style = `width:${(100 * (end - start)) / seconds}%;--colour:${colour}`;
      const title = `${label}: ${start.toFixed(1)} to ${end.toFixed(1)} s`;
      return html("span", { style, title }, html("i", {}, label));
    });
    const onclick = (event) => {
      const { left, width } = event.currentTarget.getBoundingClientRect();
      choose(line, ((event.clientX - left) / width) * seconds);
    };
    return html("div", { class: "hk-spans", onclick }, ...spans);
  }

  function row(record, line, board) {
    const chosen = model.get("chosen").line === line;
    const onclick = () => choose(chosen ? null : line, null);
    const best = Object.entries(record.scores).sort((a, b) => b[1] - a[1]).slice(0, 3);
    const note = html("small", { class: "hk-wrong" }, record.notes.join(" "));
    return html(
      "tr",
      { class: chosen ? "hk-chosen" : "" },
      html("td", {}, html("button", { onclick, "aria-pressed": chosen }, record.method)),
      html("td", {}, html("b", {}, record.label)),
      html("td", { class: "hk-best" }, best.map(([label, score]) => `${label} ${score.toFixed(2)}`).join(" · ")),
      html("td", {}, strip(record, line, board), note),
    );
  }

  function draw() {
    const board = model.get("board");
    if (!board.records) return root.replaceChildren();
    const titles = ["Method", "Label", "Best scores", `Label over time, 0 to ${board.seconds.toFixed(1)} s`];
    const head = html("tr", {}, ...titles.map((title) => html("th", {}, title)));
    const rows = board.records.map((record, line) => row(record, line, board));
    root.replaceChildren(
      html("table", {}, head, ...rows),
      ...board.notes.map((note) => html("p", { class: "hk-status" }, note)),
    );
  }

  model.on("change:board change:chosen", draw);
  draw();
  el.append(root);
}
