// Lights up, swaps, filters and sorts what Python drew. No offset is worked out here.
(() => {
  "use strict";

  const one = (selector, scope = document) => scope.querySelector(selector);
  const all = (selector, scope = document) => [...scope.querySelectorAll(selector)];
  const numbersOf = (element) => element.dataset.m.split(" ");
  const depthOf = (row) => Number(row.style.getPropertyValue("--depth"));

  // Lighting. Within one `.linked` element, all that shares a number in `data-m` goes together.

  let shown = null;

  function withContents(row) {
    const rows = [row];
    let next = row;
    while ((next = next.nextElementSibling) && depthOf(next) > depthOf(row)) rows.push(next);
    return rows;
  }

  function light(part) {
    if (part === shown) return;
    shown = part;
    for (const element of all(".lit")) element.classList.remove("lit");
    one(".why").replaceChildren();
    if (!part) return;

    // Gaps differ from one side to the next, so they are not linked across sides.
    const own = numbersOf(part);
    const scope = part.closest(own.every((number) => number >= 0) ? ".linked" : ".side, .linked");
    const isOwn = (element) => numbersOf(element).some((number) => own.includes(number));
    const rows = all("tr[data-m]", scope).filter(isOwn);
    const inner = rows.flatMap(withContents).flatMap(numbersOf).filter((number) => number >= 0);
    const inside = new Set(inner);
    const isInside = (element) => numbersOf(element).some((number) => inside.has(number));
    for (const element of all("[data-m]", scope)) {
      const isInner = !element.matches("tr, .source p") && isInside(element);
      element.classList.toggle("lit", isInner || isOwn(element));
    }
    for (const pane of all(".pane", scope)) {
      if (!pane.contains(part)) reveal(pane, one(".lit", pane));
    }
    const side = part.closest(".side, .linked");
    explain(rows.find((row) => side.contains(row)) ?? rows[0]);
  }

  // Only the pane scrolls: the page must stay still under the pointer.
  function reveal(pane, element) {
    if (!element) return;
    const outer = pane.getBoundingClientRect();
    const inner = element.getBoundingClientRect();
    if (inner.top < outer.top + inner.height || inner.bottom > outer.bottom) {
      pane.scrollTop += inner.top - outer.top - outer.height / 3;
    }
  }

  function explain(row) {
    if (!row) return;
    const ownText = (cell) => [...cell.childNodes].map((node) => node.data ?? "").join("");
    const name = document.createElement("b");
    name.textContent =
      row.dataset.about ?? `${ownText(row.cells[3])} at byte ${ownText(row.cells[0])}`;
    const reason = row.lastElementChild.cloneNode(true);
    one(".why").append(name, reason.hasChildNodes() ? ": " : "", ...reason.childNodes);
  }

  const partAt = (target) => target?.closest?.("[data-m]:not([data-m=''])") ?? null;

  // Not `pointerover`, which also fires when the keyboard scrolls the page under a still pointer.
  for (const type of ["pointermove", "pointerdown"]) {
    document.addEventListener(type, (event) => {
      light(partAt(event.target) ?? partAt(document.activeElement));
    });
  }
  document.addEventListener("focusin", (event) => light(partAt(event.target)));
  document.addEventListener("keydown", (event) => {
    const row = event.target.closest("tr[tabindex]");
    const next = { ArrowDown: row?.nextElementSibling, ArrowUp: row?.previousElementSibling };
    if (next[event.key]) {
      event.preventDefault();
      next[event.key].focus();
    } else if (event.key === "Escape") {
      light(null);
    }
  });

  // The rule switch. A view is its HTML, and its three cells in the index.

  const indexRows = new Map(
    all(".index tbody tr").map((row) => [one("a", row).getAttribute("href").slice(1), row]),
  );
  const figuresOf = (row) => (row ? [...row.cells].slice(3, 6) : []);
  const PAINTING_TIME = 20; // Milliseconds.
  const declaredViews = new Map();
  const otherViews = new Map();

  function unpack(packed) {
    if (!otherViews.has(packed)) {
      const bytes = Uint8Array.from(atob(packed), (char) => char.charCodeAt(0));
      const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
      const lines = new Response(stream).text().then((text) => text.split("\n"));
      otherViews.set(packed, lines.then((each) => each.map((line) => line.split("\t"))));
    }
    return otherViews.get(packed);
  }

  // `select` is read after the wait, so that the last choice wins whatever order the waits end in.
  async function redraw(block, select) {
    const others = await unpack(one(".panes", block).dataset.views);
    const [view, row] = [one(".view", block), indexRows.get(block.id)];
    if (!declaredViews.has(block)) {
      const cells = figuresOf(row).map((cell) => cell.outerHTML);
      declaredViews.set(block, [view.innerHTML, cells.join("")]);
    }
    const other = others.find(([rules]) => rules === select.value);
    const [html, figures] = other?.slice(1) ?? declaredViews.get(block);
    view.innerHTML = html;
    return () => {
      for (const cell of figuresOf(row)) cell.remove();
      row?.cells[2].insertAdjacentHTML("afterend", figures);
    };
  }

  // What is on the screen changes first, since a large project takes a moment.
  async function switchRules(select) {
    const chosen = select.value;
    const near = all(".file").filter((file) => {
      const { top, bottom } = file.getBoundingClientRect();
      return bottom > 0 && top < window.innerHeight;
    });
    const redrawAll = (files) =>
      Promise.all(files.flatMap((file) => all(".block", file)).map((each) => redraw(each, select)));
    light(null);
    const indexUpdates = await redrawAll(near);
    await new Promise((resume) => setTimeout(resume, PAINTING_TIME));
    indexUpdates.push(...(await redrawAll(all(".file").filter((file) => !near.includes(file)))));
    if (select.value !== chosen) return;
    for (const update of indexUpdates) update();
    sortIndex();
    document.body.dataset.rules = chosen;
  }

  one("select[name=rules]")?.addEventListener("change", (event) => switchRules(event.target));

  // The index.

  function sortIndex() {
    const heading = one(".index [aria-sort]");
    if (!heading) return;
    const sign = heading.getAttribute("aria-sort") === "ascending" ? 1 : -1;
    const compare = (a, b) =>
      a.dataset.order
        ? a.dataset.order - b.dataset.order
        : a.textContent.localeCompare(b.textContent);
    const cell = (row) => row.cells[heading.cellIndex];
    const rows = [...indexRows.values()].sort((a, b) => sign * compare(cell(a), cell(b)));
    one(".index tbody").append(...rows);
  }

  // Numbers come largest first, and names from A.
  function sortBy(heading) {
    const isNumber = one(".index tbody tr")?.cells[heading.cellIndex].dataset.order;
    const before = heading.getAttribute("aria-sort") ?? (isNumber ? "ascending" : "descending");
    one(".index [aria-sort]")?.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", before === "ascending" ? "descending" : "ascending");
    sortIndex();
  }

  function search(query) {
    const words = query.toLowerCase().split(/\s+/).filter(Boolean);
    let found = 0;
    for (const [anchor, row] of indexRows) {
      const target = document.getElementById(anchor);
      const cells = [...row.cells, ...all("tbody th, tbody th + td", target)];
      const text = cells.map((cell) => cell.textContent.toLowerCase()).join(" ");
      row.hidden = target.hidden = !words.every((word) => text.includes(word));
      found += !row.hidden;
    }
    for (const file of all(".file")) {
      if (!indexRows.has(file.id)) file.hidden = words.length && !one(".block:not([hidden])", file);
    }
    one(".index output").value = words.length ? `${found} of ${indexRows.size}` : "";
  }

  for (const button of all(".index th button")) {
    button.addEventListener("click", () => sortBy(button.parentElement));
  }
  one(".index input")?.addEventListener("input", (event) => search(event.target.value));

  // A link must lead to its block even while a search hides it.
  window.addEventListener("hashchange", () => {
    const target = one(":target");
    if (!target?.closest("[hidden]")) return;
    search((one(".index input").value = ""));
    target.scrollIntoView();
  });

  for (const link of all(".repeat a")) {
    const first = document.getElementById(link.getAttribute("href").slice(1));
    link.parentElement.replaceWith(one(".panes", first).cloneNode(true));
  }
  document.documentElement.classList.add("scripted");
  for (const mark of all(".first-wrong")) reveal(mark.closest(".pane"), mark);
})();
