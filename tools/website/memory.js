// What the reader has chosen. Each tab keeps its own choice, and a new tab starts with the last one.
// A browser that blocks storage throws an error. The site then works, and remembers nothing.
function recall(name) {
  try {
    return sessionStorage.getItem(name) ?? localStorage.getItem(name);
  } catch {
    return null;
  }
}

function remember(name, value) {
  try {
    sessionStorage.setItem(name, value);
    localStorage.setItem(name, value);
  } catch {}
}
