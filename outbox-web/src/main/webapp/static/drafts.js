// What has been typed or ticked and not yet acted on. It is kept with the tab's history entry, and so outlasts Back and a reload.
import {all} from './dom.js';

const drafts = new Map(history.state?.drafts);
let timer;

const save = () => history.replaceState({drafts: [...drafts]}, '');

export const recall = name => drafts.get(name);

/** Undefined forgets it. While someone types, it is saved only in the pauses, since browsers limit the rate. */
export function keep(name, value, typing = false) {
  value === undefined ? drafts.delete(name) : drafts.set(name, value);
  clearTimeout(timer);
  typing ? timer = setTimeout(save, 300) : save();
}

const fields = form => [...form.querySelectorAll('textarea, input:not([type=hidden])')];

function note(form) {
  const typed = fields(form).filter(field => field.value !== field.defaultValue).map(field => [field.name, field.value]);
  keep(form.id, typed.length > 0 ? typed : undefined, true);
}

for (const form of all('form[data-do]')) {
  for (const [name, value] of recall(form.id) ?? []) {
    form.elements[name].value = value;
    form.closest('section').hidden = false;
  }
  form.addEventListener('input', () => note(form));
  form.addEventListener('reset', () => keep(form.id, undefined));
}
addEventListener('focusout', save);
addEventListener('beforeunload', save);
