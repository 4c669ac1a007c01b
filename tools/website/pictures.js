// A picture opens large, and scrolls. Quarto's lightbox fits it to the screen, so on a phone it
// would stay as small as it was.
function enlarge(picture, event) {
  const dialog = document.createElement("dialog");
  const large = new Image(picture.naturalWidth, picture.naturalHeight);
  const close = document.createElement("button");
  dialog.id = "picture";
  large.src = picture.src;
  large.alt = picture.alt;
  close.textContent = "✕";
  close.ariaLabel = WORDS.close;
  dialog.append(close, large);
  dialog.onclick = () => dialog.close();
  dialog.onclose = () => dialog.remove();
  document.body.append(dialog);
  dialog.showModal();

  // Put the point that was tapped in the middle.
  const scale = large.width / picture.width;
  const left = (event.offsetX ?? 0) * scale - dialog.clientWidth / 2;
  const top = (event.offsetY ?? 0) * scale - dialog.clientHeight / 2;
  dialog.scrollTo(left, top);
}

addEventListener("DOMContentLoaded", () => {
  for (const picture of document.querySelectorAll("main img:not(a img)")) {
    picture.tabIndex = 0;
    picture.onclick = (event) => enlarge(picture, event);
    picture.onkeydown = (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault(); // or the same key would press the button that closes it
      enlarge(picture, event);
    };
  }
});
