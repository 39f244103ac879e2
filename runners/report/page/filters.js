// A menu for each facet. A link may choose several values of one, which its menu then shows as one more choice.

const SHOWN_IF_CHOSEN = ["state sequence", "exact formula", "own formula", "answer length"];

// Returns a function that sets the menus from a query. `onChange` gets the change to make to the address.
function filterMenus(parent, prefix, onChange) {
  const tasksAreDataSets = String(index.facets.task.values) === String(index.facets["data set"].values);
  const setters = Object.entries(index.facets).map(([name, { values }]) => {
    const menu = element("select", "", new Option("all"));
    for (const value of values) menu.append(new Option(visible(value) || "(none)"));
    menu.name = prefix + name;
    menu.addEventListener("change", () => onChange({ [menu.name]: values[menu.selectedIndex - 1] }));
    const label = parent.appendChild(element("label", "", name, menu));
    const isNeedless = values.length === 1 || SHOWN_IF_CHOSEN.includes(name) || (name === "task" && tasksAreDataSets);
    return (query) => {
      const chosen = query.getAll(menu.name);
      const isListed = chosen.length === 1 && values.includes(chosen[0]);
      menu.length = values.length + 1;
      if (chosen.length && !isListed) menu.append(new Option(chosen.map((each) => visible(each) || "(none)").join(" or ")));
      menu.selectedIndex = isListed ? values.indexOf(chosen[0]) + 1 : chosen.length && values.length + 1;
      menu.title = chosen.join(" or ");
      label.classList.toggle("chosen", chosen.length > 0);
      label.hidden = isNeedless && !chosen.length;
    };
  });
  return (query) => setters.forEach((set) => set(query));
}

// The filters in `query` that start with `prefix`, without it.
function filtersOf(query, prefix = "") {
  return changed("", Object.fromEntries(Object.keys(index.facets).map((name) => [name, query.getAll(prefix + name)])));
}
