// Pointing at a word outlines all that shares a group with it, in the layers that are on.
for (const lyrics of document.querySelectorAll(".lyrics")) {
  const pieces = [...lyrics.querySelectorAll("[data-groups]")];
  const groupsOf = (piece) => piece.dataset.groups?.split(" ") ?? [];
  const isOn = (group) => lyrics.parentElement.querySelector(`[name=${group.split("-")[0]}]`).checked;
  const outline = (groups) => {
    for (const piece of pieces) {
      piece.classList.toggle("related", groupsOf(piece).some((group) => groups.includes(group)));
    }
  };
  lyrics.addEventListener("pointerover", (event) => outline(groupsOf(event.target).filter(isOn)));
  lyrics.addEventListener("mouseleave", () => outline([]));
}
