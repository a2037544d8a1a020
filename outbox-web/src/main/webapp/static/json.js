// Shows JSON indented, with objects and arrays that fold. Each name and value keeps its own spelling, order and repeats.
import {make} from './dom.js';

const TOKEN = /"(?:[^"\\]|\\.)*"|[{}[\],:]|[^\s"{}[\],:]+/g;
const MAX_DEPTH = 100;

/** Returns nothing for text that is not a JSON object or array, or is nested too deeply. */
function tree(text) {
  try {
    JSON.parse(text);
  } catch {
    return null;
  }
  const tokens = text.match(TOKEN);
  const root = make('div', {className: 'json', tabIndex: 0});
  const open = [root];
  let line = '';
  const endLine = () => {
    if (line) {
      open.at(-1).append(make('div', {}, line));
    }
    line = '';
  };
  for (let at = 0; at < tokens.length && open.length <= MAX_DEPTH; at++) {
    const token = tokens[at];
    if ('{['.includes(token) && '}]'.includes(tokens[at + 1])) {
      line += token + tokens[++at];
    } else if ('{['.includes(token)) {
      const inside = make('div', {className: 'inside'});
      open.at(-1).append(make('details', {open: true}, make('summary', {}, line + token), inside));
      open.push(inside);
      line = '';
    } else if ('}]'.includes(token)) {
      endLine();
      const fold = open.pop().parentNode;
      const end = token + (tokens[at + 1] === ',' ? tokens[++at] : '');
      fold.firstChild.dataset.end = end;
      fold.append(make('div', {}, end));
    } else {
      line += token === ':' ? ': ' : token;
      if (token === ',') {
        endLine();
      }
    }
  }
  return open.length === 1 && root.firstChild ? root : null;
}

/** The box has the stored text in a pre. */
export function layOut(box) {
  const stored = box.querySelector('pre');
  const laidOut = tree(stored.textContent);
  box.classList.add('laid-out');
  if (!laidOut) {
    return;
  }
  const toggle = (words, other, change) => {
    const button = make('button', {type: 'button'}, words);
    button.addEventListener('click', () => {
      const on = button.textContent === words;
      button.textContent = on ? other : words;
      change(on);
    });
    return button;
  };
  const fold = toggle('Fold', 'Unfold', on => laidOut.querySelectorAll('.inside details').forEach(part => part.open = !on));
  const plain = toggle('As stored', 'Indented', on => [stored.hidden, laidOut.hidden, fold.disabled] = [!on, on, on]);
  stored.hidden = true;
  box.append(laidOut, make('div', {className: 'buttons'}, plain, ...laidOut.querySelector('.inside details') ? [fold] : []));
}
