// A search box keeps the rows of its figure that hold every word typed.
for (const box of document.querySelectorAll("input[type=search]")) {
  const figure = box.closest("figure");
  const rows = [...figure.querySelectorAll("tbody tr")];
  const texts = rows.map((row) => [...row.cells].map((cell) => cell.textContent).join(" ").toLowerCase());
  box.addEventListener("input", () => {
    const words = box.value.toLowerCase().split(/\s+/);
    rows.forEach((row, place) => {
      row.hidden = !words.every((word) => texts[place].includes(word));
    });
    const shown = rows.filter((row) => !row.hidden).length;
    figure.querySelector("output").value = box.value ? `${shown} of ${rows.length}` : "";
  });
}
