// The search of the index, and the scenarios behind each step of the transcription.

whenPresent("search", () => {
  const search = byId("search");
  const links = document.querySelectorAll(".contents nav li");
  const sections = [...byId("sections").children];

  function filter() {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    let found = 0;
    sections.forEach((section, at) => {
      let here = 0;
      for (const row of section.querySelectorAll("li")) {
        const text = `${row.textContent} ${row.dataset.words}`.toLowerCase();
        row.hidden = !words.every((word) => text.includes(word));
        if (!row.hidden) here++;
      }
      section.hidden = links[at].hidden = !here;
      links[at].querySelector("small").textContent = here;
      found += here;
    });
    byId("found").textContent = words.length ? `${counted(found, "edge case")} found` : "";
    if (byId("sections").getBoundingClientRect().top < 0) byId("sections").scrollIntoView();
  }

  search.addEventListener("input", filter);
  search.addEventListener("keydown", ({ key }) => {
    if (key === "Enter") byId("sections").querySelector("li:not([hidden]) a")?.click();
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === search) return;
    event.preventDefault();
    search.focus();
  });
});

whenPresent("cases", () => {
  const cases = byId("cases").content.children;
  for (const details of document.querySelectorAll("[data-cases]")) {
    const numbers = details.dataset.cases.split(" ").filter(Boolean);
    const fill = () => {
      details.lastElementChild.append(...numbers.map((number) => cases[number].cloneNode(true)));
    };
    details.addEventListener("toggle", fill, { once: true });
  }
});
