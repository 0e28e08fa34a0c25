// Builds elements. Text goes in only as text nodes, so nothing from the source can become markup.
"use strict";

/** @typedef {Record<string, string | number>} Attributes */

/**
 * @template {Element} T
 * @param {T} node
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  for (const child of children) node.append(child);
  return node;
}

/** @param {string} tag @param {Attributes} attributes @param {(Node | string)[]} children */
function html(tag, attributes = {}, children = []) {
  return fill(document.createElement(tag), attributes, children);
}

/** @param {string} tag @param {Attributes} attributes @param {(Node | string)[]} children */
function svg(tag, attributes = {}, children = []) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {Attributes} attributes @param {(Node | string)[]} children @param {() => void} action */
function button(attributes, children, action) {
  const node = html("button", { type: "button", ...attributes }, children);
  node.addEventListener("click", action);
  return node;
}

/** Sets what stands between backticks as code. @param {string} text */
function prose(text) {
  return text.split("`").map((part, index) => (index % 2 ? html("code", {}, [part]) : part));
}

/** @param {Place | null} first @param {Place | null} second */
function isSamePlace(first, second) {
  return first !== null && second !== null && first[0] === second[0] && first[1] === second[1];
}
