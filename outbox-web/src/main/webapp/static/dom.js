export const one = selector => document.querySelector(selector);
export const all = selector => [...document.querySelectorAll(selector)];

/** Makes an element. A string among its children stays text. */
export function make(name, properties, ...children) {
  const element = Object.assign(document.createElement(name), properties);
  element.append(...children);
  return element;
}
