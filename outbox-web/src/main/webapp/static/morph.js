// Brings a part of the page up to date in place. No node is ever moved, so scroll, focus and selection stay as they are.
import {one} from './dom.js';

const USERS_OWN = new Set(['open']);

const identity = node => node.nodeType !== Node.ELEMENT_NODE ? node.nodeName
    : `${node.nodeName} ${node.dataset.key ?? node.dataset.ask ?? node.dataset.open ?? (node.id || node.classList[0])}`;

/** Unless the user has asked for the change, what they point at, have focused or have selected keeps its place. */
export function update(old, fresh, asked) {
  const main = one('main');
  const anchor = !asked && (one('#live button:hover') ?? one('#live :is(tr, li):has(button):hover'));
  const top = anchor && anchor.getBoundingClientRect().top;
  morph(old, fresh, asked);
  if (!anchor || !anchor.isConnected) {
    main.style.paddingBlock = '';
    return;
  }
  // The padding makes up for a page that cannot scroll that far.
  const moved = () => anchor.getBoundingClientRect().top - top;
  const pad = (side, pixels) => main.style[side] = `${parseFloat(getComputedStyle(main)[side]) + pixels}px`;
  if (Math.abs(moved()) >= 1) {
    scrollBy(0, moved());
    if (moved() >= 1) {
      pad('paddingBottom', moved() + Math.max(0, innerHeight - document.body.offsetHeight));
      scrollBy(0, moved());
    } else if (moved() <= -1) {
      pad('paddingTop', -moved());
    }
  }
}

function morph(old, fresh, asked) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    editText(old, fresh.data);
  } else if (!old.dataset.keep) {
    copyAttributes(old, fresh);
    morphChildren(old, !asked && old.matches('tbody, ul') ? inPresentOrder(old, fresh) : [...fresh.childNodes], asked);
  }
}

// Only the part that differs, so that a selection in the rest survives.
function editText(node, text) {
  const old = node.data;
  const most = Math.min(old.length, text.length);
  let start = 0;
  let end = 0;
  while (start < most && old[start] === text[start]) start++;
  while (start + end < most && old.at(-1 - end) === text.at(-1 - end)) end++;
  if (old !== text) {
    node.replaceData(start, old.length - start - end, text.slice(start, text.length - end));
  }
}

function copyAttributes(old, fresh) {
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (!USERS_OWN.has(name) && value !== old.getAttribute(name)) {
      value === null ? old.removeAttribute(name) : old.setAttribute(name, value);
    }
  }
}

/** A list's rows, with those that are shown already in the order that they have on the page. */
function inPresentOrder(old, fresh) {
  const places = new Map([...old.children].map((row, place) => [identity(row), place]));
  const isShown = node => node.dataset?.key && places.has(identity(node));
  const shown = [...fresh.children].filter(isShown).sort((a, b) => places.get(identity(a)) - places.get(identity(b)));
  return [...fresh.childNodes].map(node => isShown(node) ? shown.shift() : node);
}

function morphChildren(parent, children, asked) {
  let at = parent.firstChild;
  const dropUpTo = end => {
    while (at !== end) {
      const node = at;
      at = at.nextSibling;
      !asked && isInUse(node) ? node.classList.add('gone') : node.remove();
    }
  };
  for (const child of children) {
    const wanted = identity(child);
    let match = at;
    while (match && child.nodeType === Node.ELEMENT_NODE && identity(match) !== wanted) match = match.nextSibling;
    if (match && identity(match) === wanted) {
      dropUpTo(match);
      at = match.nextSibling;
      morph(match, child, asked);
    } else {
      parent.insertBefore(child, at);
    }
  }
  dropUpTo(null);
}

// Its neighbour would take its place, with a button that looks the same. Content that was erased goes in any case.
function isInUse(node) {
  const selection = getSelection();
  return node.nodeType === Node.ELEMENT_NODE && node.matches('tr, li, section, button')
      && !one('#state.erased')
      && !node.dataset.keep
      && (node.matches('button:hover, :has(button):hover, :focus-visible, :has(:focus-visible, [name=id]:checked)')
          || (!selection.isCollapsed && selection.containsNode(node, true)));
}
