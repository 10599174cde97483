// Small helpers for the document. Text only ever goes in as text, so nothing that people type can become markup.

export const byId = (id) => document.getElementById(id);

export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function makeSvg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

// Writing the same text again would end a selection, and make a screen reader repeat it.
export function write(element, text) {
  if (element.textContent !== String(text)) element.textContent = text;
}

export function fill(root, values) {
  for (const field of root.querySelectorAll("[data-field]")) {
    if (field.dataset.field in values) write(field, values[field.dataset.field]);
  }
}

// Makes `list` show `items`. An element stays for as long as its key does, and so keeps the focus.
export function reconcile(list, items, keyOf, create, update = () => {}) {
  const keys = items.map((item) => String(keyOf(item)));
  const wanted = new Set(keys);
  for (const child of [...list.children]) if (!wanted.has(child.dataset.key)) child.remove();
  const kept = new Map([...list.children].map((child) => [child.dataset.key, child]));
  const focused = document.activeElement;
  items.forEach((item, at) => {
    const element = kept.get(keys[at]) ?? create(item);
    element.dataset.key = keys[at];
    update(element, item);
    if (list.children[at] !== element) list.insertBefore(element, list.children[at] ?? null);
  });
  if (list.contains(focused) && document.activeElement !== focused) focused.focus({ preventScroll: true });
}

export function setGauge(gauge, share) {
  gauge.firstElementChild.style.width = `${Math.round(100 * Math.min(1, Math.max(0, share)))}%`;
}

export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
