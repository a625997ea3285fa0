// A confusion matrix whose cells are buttons. Names are set as text, never as HTML.
const element = (parent, tag, text = "") => parent.appendChild(html(tag, {}, text));

function render({ model, el }) {
  el.classList.add("hk-confusion");

  function markChosen() {
    const chosen = JSON.stringify(model.get("chosen"));
    for (const button of el.querySelectorAll("button")) {
      button.setAttribute("aria-pressed", button.dataset.cell === chosen);
    }
  }

  function addCell(line, actual, predicted, count, share) {
    const cell = element(line, "td");
    cell.className = actual === predicted ? "hk-right" : "hk-wrong";
    if (!count) return;
    const button = element(cell, "button", count);
    button.dataset.cell = JSON.stringify([actual, predicted]);
    button.title = button.ariaLabel = `${actual} taken for ${predicted}: ${count}`;
    button.style.setProperty("--share", `${30 + 70 * share}%`);
    button.classList.toggle("hk-strong", share > 0.5);
    button.onkeydown = (event) => event.stopPropagation(); // or JupyterLab takes Enter
    button.onclick = () => {
      model.set("chosen", [actual, predicted]);
      model.save_changes();
    };
  }

  function draw() {
    const { index = [], columns = [], data, scores } = model.get("matrix");
    el.replaceChildren();
    const table = element(el, "table");
    const head = element(table, "tr");
    element(head, "th", "true ↓  predicted →").className = "hk-corner";
    for (const name of columns) element(element(head, "th"), "span", name).className = "hk-upright";
    for (const name of Object.keys(scores ?? {})) element(head, "th", name).className = "hk-score";
    index.forEach((actual, n) => {
      const line = element(table, "tr");
      const total = data[n].reduce((sum, count) => sum + count);
      element(line, "th", actual);
      columns.forEach((name, m) => addCell(line, actual, name, data[n][m], data[n][m] / total));
      for (const values of Object.values(scores)) {
        element(line, "td", values[n].toFixed(2)).className = "hk-score";
      }
    });
    markChosen();
  }

  model.on("change:matrix", draw);
  model.on("change:chosen", markChosen);
  draw();
}
