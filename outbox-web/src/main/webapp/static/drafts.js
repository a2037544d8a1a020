// What has been typed or ticked and not yet acted on. It is kept with the tab's history entry, and so outlasts Back and a reload.
import {all} from './dom.js';
import {isGone, owner} from './owner.js';

// Back can lead to an entry of the tab's earlier user.
if (history.state && history.state.owner !== owner) {
  history.replaceState(null, '');
}

const drafts = new Map(history.state?.drafts);

export const recall = name => drafts.get(name);

/** Undefined forgets it. It is saved at once, since a save while the page is being left can abort the navigation. */
export function keep(name, value) {
  if (!isGone() && JSON.stringify(value) !== JSON.stringify(drafts.get(name))) {
    value === undefined ? drafts.delete(name) : drafts.set(name, value);
    try {
      history.replaceState({owner, drafts: [...drafts]}, '');
    } catch {
      // Some browsers limit the rate. The next save has this too.
    }
  }
}

const fields = form => [...form.querySelectorAll('textarea, input:not([type=hidden])')];

function note(form) {
  const typed = fields(form).filter(field => field.value !== field.defaultValue).map(field => [field.name, field.value]);
  keep(form.id, typed.length > 0 ? typed : undefined);
}

for (const form of all('form[data-do]')) {
  // The browser would put back what was typed by itself, for any user.
  form.autocomplete = 'off';
  for (const [name, value] of recall(form.id) ?? []) {
    form.elements[name].value = value;
    form.closest('section').hidden = false;
  }
  form.addEventListener('input', () => note(form));
  form.addEventListener('reset', () => keep(form.id, undefined));
}
