// Follows the address, and passes keys to the view.

history.scrollRestoration = "manual";
addEventListener("hashchange", () => showView(true));
addEventListener("click", (event) => {
  const href = event.target.closest("a")?.getAttribute("href");
  if (!href?.startsWith("#") || event.defaultPrevented) return;
  // A link to the address that the page already has changes nothing by itself.
  if (href === location.hash) showView(true);
  // Back returns to the same place in a long page of tables.
  else history.replaceState({ scroll: scrollY }, "");
});
addEventListener("keydown", (event) => {
  const isTyping = event.target.closest("input:not([type=checkbox]), select, textarea, dialog");
  const action = views[viewName()].keys?.[event.key];
  if (!action || isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});
await showView(true);
