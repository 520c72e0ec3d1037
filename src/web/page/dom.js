// The page's elements, and its one line of messages. Text goes into them only as text.

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {NoInfer<Partial<HTMLElementTagNameMap[Tag]>>} properties
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** How long a message stays, in milliseconds, if it is only a note. */
const NOTE = 5000;
let noteTimer = 0;

/**
 * @param {string} text
 * @param {"note" | "lasting" | "error"} kind
 */
export function say(text, kind = "note") {
  const message = byId("message");
  // An error stays until it is closed, and is not talked over.
  if (kind === "note" && !message.hidden && message.className === "error") return;
  clearTimeout(noteTimer);
  byId("said").textContent = text;
  Object.assign(message, { className: kind, hidden: false });
  if (kind === "note") noteTimer = setTimeout(hush, NOTE);
}

export function hush() {
  byId("message").hidden = true;
}
