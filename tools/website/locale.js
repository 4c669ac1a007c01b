// The reader's human language. project.py writes LOCALES, with each one's name and words.
const SITE = new URL(".", document.currentScript.src).href;
const PAGE_LOCALE = document.documentElement.lang;
const WORDS = LOCALES[PAGE_LOCALE].words;
const IS_MANUAL = location.href.startsWith(`${SITE}manual/`);

function readersLocale() {
  const locale = PAGE_LOCALE === "en" ? recall("tutor-locale") : PAGE_LOCALE;
  return locale in LOCALES ? locale : "en";
}

// This page in another language. English has the site's front page.
function edition(locale) {
  const name = location.pathname.split("/").pop() || "index.html";
  return locale === "en" && name === "index.html" ? SITE + name : `${SITE}${locale}/${name}`;
}

// A section has the same id in every language.
function chooseLocale(locale) {
  const section = currentSection();
  remember("tutor-locale", locale);
  location.assign(edition(locale) + (section ? `#${section.id}` : ""));
}

// A menu in the header. The front page has links too.
function addLocaleChoices() {
  const menu = document.createElement("select");
  menu.id = "locale";
  menu.ariaLabel = WORDS.human;
  for (const [locale, { name }] of Object.entries(LOCALES)) {
    menu.add(new Option(name, locale, false, locale === PAGE_LOCALE));
  }
  menu.onchange = () => {
    chooseLocale(menu.value);
    menu.value = PAGE_LOCALE; // as Back should find it
  };
  document.querySelector("#language").after(menu);
  for (const link of document.querySelectorAll("a[hreflang]")) {
    link.onclick = () => remember("tutor-locale", link.hreflang);
    link.onauxclick = link.onclick; // the middle button, which opens a new tab
  }
}

// Links from the manual and from elsewhere lead to English pages, which pass the reader on.
// Back and Reload stay where they are.
const IS_NEW_VISIT = performance.getEntriesByType("navigation")[0]?.type === "navigate";
if (!IS_MANUAL && IS_NEW_VISIT && readersLocale() !== PAGE_LOCALE) {
  location.replace(edition(readersLocale()) + location.search + location.hash);
} else if (!IS_MANUAL) {
  remember("tutor-locale", PAGE_LOCALE);
  addEventListener("pageshow", (event) => {
    if (event.persisted) remember("tutor-locale", PAGE_LOCALE); // Back, to a page kept in memory
  });
  addEventListener("DOMContentLoaded", addLocaleChoices);
}

// Quarto has no option for the name of its search index. search.py writes one for each locale.
const plainFetch = window.fetch;
window.fetch = (url, ...options) => {
  const isIndex = String(url).endsWith("search.json");
  return plainFetch(isIndex ? `${SITE}search-${readersLocale()}.json` : url, ...options);
};
