// One switch for R or Python, which holds from page to page.
function showLanguage(language) {
  document.documentElement.dataset.language = language;
  for (const button of document.querySelectorAll("#language button")) {
    button.setAttribute("aria-pressed", button.value === language);
  }
}

// The last section that has reached the top of the window, if any has.
function currentSection() {
  const top = document.querySelector("#quarto-header").offsetHeight + 100;
  const sections = [...document.querySelectorAll("main section")];
  return sections.findLast((each) => each.offsetHeight && each.getBoundingClientRect().top < top);
}

// The two languages' code differs in length, so hold the reader's section in its place.
function chooseLanguage(language) {
  const held = currentSection();
  const before = held?.getBoundingClientRect().top;
  remember("tutor-language", language);
  showLanguage(language);
  if (held?.offsetHeight) {
    scrollBy({ top: held.getBoundingClientRect().top - before, behavior: "instant" });
  }
}

showLanguage(recall("tutor-language") ?? "python");

addEventListener("DOMContentLoaded", () => {
  document.querySelector(".navbar-brand-container").insertAdjacentHTML(
    "afterend",
    `<div id="language" role="group">
       <button value="python">Python</button><button value="r">R</button>
     </div>`,
  );
  document.querySelector("#language").ariaLabel = WORDS.programming;
  showLanguage(document.documentElement.dataset.language);
  for (const button of document.querySelectorAll("#language button")) {
    button.onclick = () => chooseLanguage(button.value);
  }
});
