// Keeps the user's state across reloads of one tab.

// The pages of several days may share an origin, so the key includes the path.
const STORAGE_KEY = `aoc ${location.pathname}`;

/** @returns {any} the value last passed to saveSessionState in this tab, or null */
export function loadSessionState() {
  try {
    return JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "null") ?? history.state;
  } catch {
    return history.state;
  }
}

/** @param {object} value must be serializable as JSON */
export function saveSessionState(value) {
  try {
    sessionStorage.removeItem(STORAGE_KEY); // if setItem throws, the old value must not shadow history.state
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify(value));
  } catch {
    // Storage is full or unavailable, as it may be for a file: URL. Fall back to the history entry.
    history.replaceState(value, "");
  }
}

/**
 * Mobile browsers may discard a hidden tab without an unload event, and history.replaceState fails after unload.
 * @param {() => void} saveState is called whenever the page may be about to close
 */
export function saveBeforeUnload(saveState) {
  document.addEventListener("visibilitychange", saveState);
  window.addEventListener("beforeunload", saveState);
}
