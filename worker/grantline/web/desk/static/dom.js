// Builds elements. Strings become text nodes and nothing here parses markup, so an article's text stays text.

export const byId = (id) => document.getElementById(id);

/** An attribute whose value is a function is a listener. Attributes and children that are null or false are left out. */
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value || value === 0) node.setAttribute(name, value);
  }
  return fill(node, ...children);
}

export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return node;
}

/** A button that shows the key which does the same. */
export function keyButton(key, label, click) {
  return element("button", { type: "button", class: "quiet", click }, element("kbd", {}, key), " ", label);
}

export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** Shows a message in the page's banner, with a button or link that deals with it. Without a message, clears it. */
export function banner(message, ...actions) {
  fill(byId("banner"), message && element("div", { class: "notice warning" }, element("p", {}, message), actions));
}
