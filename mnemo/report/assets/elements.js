"use strict";
// The data, and the elements that every tab is made of. Text enters the page only through `make`.

const data = JSON.parse(document.getElementById("data").textContent);
const nodeNumbers = new Map(data.nodes.map(([id], number) => [id, number]));

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children.filter((child) => child));
  return element;
}

function button(className, label, action) {
  const element = make("button", className, label);
  element.addEventListener("click", action);
  return element;
}

function prose(className, text) {
  return make("p", className, ...text.split("`").map((part, index) => (index % 2 ? make("code", "", part) : part)));
}

function plural(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

function addressOf(path) {
  return `#graph/${encodeURIComponent(path)}`;
}

// Unlike a button, a link wraps as text does, and so stays beside its bullet.
function fileLink(path, label = path) {
  if (!nodeNumbers.has(path)) return make("span", "", label);
  return Object.assign(make("a", "link", label), { href: addressOf(path) });
}
