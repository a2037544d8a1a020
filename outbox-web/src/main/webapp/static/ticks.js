// The selection in a list. The boxes are its only record, so the buttons cannot disagree with them.
import {all, one} from './dom.js';
import {keep, recall} from './drafts.js';

const boxes = () => all('input[name=id]');

export const ticked = () => boxes().filter(box => box.checked).map(box => box.value);

function show() {
  const count = ticked().length;
  if (one('#all')) {
    one('#all').checked = count > 0 && count === boxes().length;
    one('#all').indeterminate = count > 0 && count < boxes().length;
    const words = count > 0 ? `${count} selected` : 'Select this page';
    if (one('#ticked').textContent !== words) {
      one('#ticked').textContent = words;
    }
  }
}

export function tick(isWanted) {
  boxes().forEach(box => box.checked = isWanted(box));
  keep('ticks', ticked().length > 0 ? ticked() : undefined);
  show();
}

document.addEventListener('change', ({target}) => {
  if (target.matches('#all, [name=id]')) {
    tick(box => target.id === 'all' ? target.checked : box.checked);
  }
});
document.addEventListener('refreshed', show);

const before = recall('ticks') ?? [];
tick(box => before.includes(box.value));
