// Starts the other scripts, and does the small things that a page needs.
import {notify} from './actions.js';
import {draw} from './charts.js';
import {all, one} from './dom.js';
import {keep, recall} from './drafts.js';
import {layOut} from './json.js';
import {hasEnded, refresh} from './refresh.js';
import {logIn} from './server.js';

const ownZone = Intl.DateTimeFormat().resolvedOptions().timeZone;
const otherZone = document.body.dataset.zone === 'UTC' ? ownZone : 'UTC';

function dress() {
  draw();
  all('.text:not(.laid-out)').forEach(layOut);
  if (one('#state.erased') && (one('#editor') || recall('replace'))) {
    one('#editor')?.remove();
    keep('replace', undefined);
  }
}

function open({open: id, fill, for: wanted}) {
  const section = one(`#${id}`);
  // An editor that was made for other content or another lane would only be refused.
  if (section.hidden && section.dataset.for !== wanted) {
    keep('open', id);
    location.reload();
    return;
  }
  new URLSearchParams(fill).forEach((value, name) => section.querySelector(`[name=${name}]`).value = value);
  section.hidden = false;
  section.scrollIntoView();
  section.querySelector('textarea, input:not([type=hidden])')?.focus();
}

// The second click of a double click would land on whatever the first has brought up.
document.addEventListener('click', event => {
  if (event.detail > 1 && event.target.closest('button:not(.text *)')) {
    event.preventDefault();
    event.stopPropagation();
  }
}, true);

document.addEventListener('click', async event => {
  const opener = event.target.closest('[data-open]');
  const file = event.target.closest('a[data-file]');
  if (opener) {
    open(opener.dataset);
  } else if (file && hasEnded()) {
    event.preventDefault();
    if (await logIn()) {
      await refresh();
      location.assign(file.href);
    }
  }
});

document.addEventListener('keydown', event => {
  if (event.key === '/' && !event.target.matches('textarea, input:not([type=checkbox])') && !one('dialog[open]')) {
    event.preventDefault();
    one('#find').focus();
  }
});

// Not navigator.clipboard, which a page without TLS lacks.
one('#token button')?.addEventListener('click', () => {
  getSelection().selectAllChildren(one('#token code'));
  notify(document.execCommand('copy') ? 'Copied the token.' : 'The token is selected; copy it.');
});

Object.assign(one('#zone'), {hidden: otherZone === document.body.dataset.zone, textContent: `Show them in ${otherZone}`});
one('#zone').addEventListener('click', () => {
  document.cookie = `OUTBOX_ZONE=${otherZone}; Max-Age=31536000; SameSite=Lax`;
  location.reload();
});

// On a phone the filter would fill the first screen.
if (one('#filter') && matchMedia('(max-width: 56rem)').matches && !one('#problem')) {
  one('#filter').open = false;
}
if (recall('open')) {
  one(`[data-open=${recall('open')}]`)?.click();
  keep('open', undefined);
}
document.addEventListener('refreshed', dress);
dress();
