// The tables and figures. The address names the one to scroll to, and has the order of each table that is sorted.

const collator = new Intl.Collator("en", { numeric: true });
const tables = [...document.querySelectorAll("figure.table")].map((figure) => {
  const table = figure.querySelector("table");
  return { id: figure.id, body: table.tBodies[0], rows: [...table.tBodies[0].rows], headings: [...table.rows[0].cells], order: null };
});

// `order` is a column's name, after a minus sign if it descends. A cell with no number comes last either way.
function sortTable(table, order) {
  if (order === table.order) return;
  table.order = order;
  const sign = order?.startsWith("-") ? -1 : 1;
  const column = table.headings.findIndex((heading) => heading.textContent === order?.replace(/^-/, ""));
  table.headings.forEach((heading, at) => (heading.ariaSort = at !== column ? null : sign < 0 ? "descending" : "ascending"));
  const compare = (...rows) => {
    const [one, other] = rows.map((row) => row.cells[column]);
    if (one.dataset.key === undefined) return sign * collator.compare(one.textContent, other.textContent);
    return !one.dataset.key - !other.dataset.key || sign * (one.dataset.key - other.dataset.key);
  };
  table.body.append(...(column < 0 ? table.rows : table.rows.toSorted(compare)));
}

for (const table of tables) {
  for (const heading of table.headings) {
    heading.addEventListener("click", () => {
      const name = heading.textContent;
      const orders = heading.classList.contains("text") ? [name, `-${name}`, null] : [`-${name}`, name, null];
      const order = orders[table.order === null ? 0 : orders.indexOf(table.order) + 1];
      history.replaceState(null, "", addressOf(table.id, changed(address().query, { [table.id]: order })));
      sortTable(table, order);
    });
  }
}

views.results = {
  show(query) {
    for (const table of tables) sortTable(table, query.get(table.id));
    if (address().name) byId(address().name)?.scrollIntoView();
  },
};
views.method = { show() {} };
