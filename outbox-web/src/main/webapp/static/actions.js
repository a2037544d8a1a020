// The dialog behind every action: it asks the server what the action would do, and then has it take one step at a time.
// A step is a transaction, so stopping between two loses nothing.
import {make, one} from './dom.js';
import {keep, recall} from './drafts.js';
import {refresh} from './refresh.js';
import {act} from './server.js';
import {tick, ticked} from './ticks.js';

const dialog = one('#dialog');
const reason = one('#confirm [name=reason]');
const part = selector => dialog.querySelector(selector);
const number = value => Number(value).toLocaleString('en');

/** What the dialog is about: the request's fields, the form or button that it came from, and the steps so far. */
let job;
let asking = false;
let stepping = false;

export function notify(text) {
  one('#notice').hidden = !text;
  one('#notice span').textContent = text;
}

async function ask(query, origin) {
  if (asking || stepping) {
    return;
  }
  const problem = origin.querySelector('.problem');
  const say = problem ? text => problem.textContent = text : notify;
  asking = true;
  notify('');
  say('');
  try {
    const fields = new URLSearchParams(query);
    const answer = await act(fields);
    job = {fields, origin, draft: `reason for ${origin.dataset.do ?? origin.dataset.ask}`};
    answer.title ? show(answer) : finish(answer);
  } catch (error) {
    say(error.message);
    refresh();
  } finally {
    asking = false;
  }
}

function show(question) {
  Object.entries({...question.pins, confirmed: true}).forEach(([name, value]) => job.fields.set(name, value));
  const pair = (name, ...content) => [make('dt', {}, name), make('dd', {}, ...content)];
  const piece = ([kind, text]) => kind === 'same' ? text : make(kind, {}, text);
  part('h2').textContent = question.title;
  part('dl').replaceChildren(
      ...question.facts.flatMap(([name, value]) => pair(name, value)),
      ...Object.entries(question.differences ?? {}).flatMap(([name, pieces]) => pair(name, make('pre', {tabIndex: 0}, ...pieces.map(piece)))));
  part('dl').hidden = !part('dt');
  part('#explanation').textContent = question.explanation;
  part('#explanation').className = question.discards ? 'warning' : '';
  part('.optional').hidden = question.needsReason;
  part('.progress').hidden = true;
  part('.problem').textContent = '';
  part('.solid').textContent = question.verb;
  part('.solid').classList.toggle('danger', Boolean(question.discards));
  reason.value = recall(job.draft) ?? '';
  dialog.showModal();
  reason.focus();
}

function setStepping(on) {
  stepping = on;
  reason.readOnly = on;
  part('.solid').ariaDisabled = on;
  part('.close').textContent = on ? 'Stop' : 'Back';
}

async function takeSteps() {
  setStepping(true);
  part('.problem').textContent = '';
  job.fields.set('reason', reason.value);
  try {
    let step = await act(job.fields);
    while (!step.notice) {
      job.fields.set('after', step.after);
      job.fields.set('changed', step.changed);
      const progress = `${number(step.changed)} of ${number(job.fields.get('events'))}`;
      part('.progress').hidden = false;
      part('.progress span').textContent = `${progress} done. Keep this page open.`;
      Object.assign(part('progress'), {max: job.fields.get('events'), value: step.changed});
      if (!dialog.open) {
        notify(`Stopped after ${progress}. The others are as they were.`);
        refresh(true);
        return;
      }
      step = await act(job.fields);
    }
    finish(step);
  } catch (error) {
    dialog.open ? part('.problem').textContent = error.message : notify(error.message);
  } finally {
    setStepping(false);
  }
}

function finish({notice, token, name}) {
  const {origin, draft} = job;
  job = null;
  dialog.close();
  reason.value = '';
  keep(draft, undefined);
  origin.reset?.();
  if (origin.dataset.selection) {
    tick(() => false);
  }
  if (token) {
    one('#token strong').textContent = name;
    one('#token code').textContent = token;
    one('#token').hidden = false;
    one('#token button').focus();
  }
  if (origin.dataset.reload) {
    keep('notice', notice);
    location.reload();
  } else {
    notify(notice);
    refresh(true);
  }
}

document.addEventListener('click', ({target}) => {
  const button = target.closest('button[data-ask]');
  if (button) {
    const rows = button.dataset.selection ? ticked() : [];
    // Without rows, the action would be for every event.
    if (rows.length > 0 || !button.dataset.selection) {
      ask(button.dataset.ask + rows.map(row => `&row=${encodeURIComponent(row)}`).join(''), button);
    }
  }
});

document.addEventListener('submit', event => {
  const form = event.target;
  if (form.dataset.do) {
    event.preventDefault();
    ask(`do=${form.dataset.do}&${new URLSearchParams(new FormData(form))}`, form);
  } else if (form.id === 'confirm') {
    event.preventDefault();
    if (!stepping) {
      takeSteps();
    }
  }
});

reason.addEventListener('input', () => keep(job.draft, reason.value));
// It may have named a key that is erased later.
dialog.addEventListener('close', () => dialog.open || part('dl').replaceChildren());
part('.close').addEventListener('click', () => dialog.close());
one('#notice button').addEventListener('click', () => notify(''));

notify(recall('notice') ?? '');
keep('notice', undefined);
