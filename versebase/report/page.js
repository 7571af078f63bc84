// A panel's download is the image itself, so the file holds each drawing once.
for (const panel of document.querySelectorAll(".panel")) {
  const link = panel.querySelector("a");
  link.href = panel.querySelector("img").src;
  link.hidden = false;
}
