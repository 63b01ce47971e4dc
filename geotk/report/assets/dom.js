// Users' text only ever enters the page through these, as text nodes and attribute values.

const COUNTS = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function svg(tag, attributes = {}, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  setAttributes(made, attributes);
  made.append(...children);
  return made;
}

export function setAttributes(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
}

export function button(label, onclick, properties = {}) {
  return element("button", { type: "button", onclick, ...properties }, label);
}

// Text whose direction cannot reorder its neighbours.
export function isolated(text) {
  return element("bdi", {}, text);
}

export function formatCount(count) {
  return COUNTS.format(count);
}

export function dataIn(parent, name = "data") {
  return JSON.parse(parent.querySelector(`:scope > [data-name="${name}"]`).textContent);
}

// Bulk that few readers need comes last in the file, so the page is drawn before it is read.
export async function dataAtEnd(name) {
  if (document.readyState === "loading") {
    await new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve));
  }
  return dataIn(document.body, name);
}

// Calls `draw` whenever the node's size has changed from what it is now.
export function onResize(node, draw) {
  const size = () => `${node.clientWidth} ${node.clientHeight}`;
  let known = size();
  new ResizeObserver(() => {
    if (size() === known) return;
    known = size();
    draw();
  }).observe(node);
}
