// Keeps the page's figures current, and says so when they are not.
import {one} from './dom.js';
import {update} from './morph.js';
import {giveUpPage, isGone} from './owner.js';
import {ENDED, logIn, request} from './server.js';

const FORBIDDEN = 403;
const EVERY_MILLIS = 4000;
const STALE_MILLIS = 12000;
const TIMEOUT_MILLIS = 30000;

let readAt = Date.now();
let failure = null;
let latest = 0;
let timer;

export const hasEnded = () => failure === ENDED;

/** A refresh that the user's own action has caused may move things. */
export async function refresh(asked = false) {
  clearTimeout(timer);
  const own = ++latest;
  const startedAt = Date.now();
  const {page, problem} = await read();
  if (own !== latest || isGone()) {
    return;
  }
  failure = problem;
  if (page) {
    readAt = startedAt;
    document.title = page.title;
    one('#who').replaceWith(page.querySelector('#who'));
    update(one('#live'), page.querySelector('#live'), asked);
  }
  showAge();
  if (page) {
    document.dispatchEvent(new Event('refreshed'));
  }
  timer = setTimeout(() => document.hidden || refresh(), EVERY_MILLIS);
}

async function read() {
  try {
    const answer = await request(location.href, {
      headers: {'Outbox-Revision': one('#content')?.dataset.key ?? ''},
      signal: AbortSignal.timeout(TIMEOUT_MILLIS),
    });
    const html = await answer.text();
    if (answer.status === ENDED) {
      return {problem: ENDED};
    }
    if (html.includes('id="live"')) {
      const page = new DOMParser().parseFromString(html, 'text/html');
      return answer.status < 500 ? {page} : {problem: page.querySelector('#problem').textContent.replace(/\.?$/, '.')};
    }
    // The login itself refuses a user without any role, before the server compares the page's owner.
    if (answer.status === FORBIDDEN) {
      return giveUpPage();
    }
  } catch {
    // The same as an answer that is not the page, such as a proxy's.
  }
  return {problem: 'The server does not answer.'};
}

// By the clock, since a request can hang, and a tab or a laptop can sleep.
function showAge() {
  const stale = Boolean(failure) || Date.now() - readAt > STALE_MILLIS;
  const zone = document.body.dataset.zone;
  const time = new Date(readAt).toLocaleTimeString('en-GB', {timeZone: zone});
  const why = hasEnded() ? 'Your session has ended.' : failure ?? 'Waiting for the server.';
  const say = (selector, text) => one(selector).textContent === text || (one(selector).textContent = text);
  document.body.classList.toggle('stale', stale);
  one('#stale').hidden = !stale;
  one('#stale button').hidden = !hasEnded() || !one('#login');
  say('#stale span', stale ? `${why} These figures are from ${time} ${zone}.` : '');
  say('#freshness', `Updated at ${time}.`);
  if (stale && one('#health')) {
    one('#health').className = 'banner unknown';
    say('#health', "The outbox's health is not known, since this page is out of date.");
  }
}

one('#stale button').addEventListener('click', async () => await logIn() && refresh());
document.addEventListener('visibilitychange', () => {
  if (!document.hidden && !one('.manual')) {
    showAge();
    refresh();
  }
});

// The manual has no figures.
if (!one('.manual')) {
  showAge();
  setInterval(showAge, 1000);
  timer = setTimeout(refresh, EVERY_MILLIS);
}
