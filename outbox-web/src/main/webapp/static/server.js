// Requests to the console's own server, and logging in again without leaving the page.
import {one} from './dom.js';
import {giveUpPage, isGone, owner} from './owner.js';

export const ENDED = 401;
const OTHER_USER = 412;

/** Asks in the name of the page's owner. The server does nothing if the session is now another user's. */
export async function request(url, options = {}) {
  const answer = await fetch(url, {...options, headers: {'Outbox-Script': 'true', 'Outbox-Owner': owner, ...options.headers}});
  return answer.status === OTHER_USER || isGone() ? giveUpPage() : answer;
}

/** Resolves to whether the user has logged in. Where the login is the container's, the browser asks by itself. */
export function logIn() {
  const dialog = one('#login');
  if (!dialog) {
    return Promise.resolve(false);
  }
  dialog.returnValue = '';
  dialog.showModal();
  return new Promise(resolve => dialog.addEventListener('close', () => resolve(dialog.returnValue === 'in'), {once: true}));
}

one('#login form:not([method=dialog])')?.addEventListener('submit', async event => {
  event.preventDefault();
  const form = event.target;
  const fields = new URLSearchParams(new FormData(form));
  fields.set('next', '/login');
  const answer = await fetch('session/start', {method: 'POST', body: fields}).catch(() => null);
  const failed = answer?.ok ? new URL(answer.url).searchParams.get('failed') : 'silent';
  form.password.value = '';
  form.querySelector('.problem').textContent = {
    wrong: 'The user or the password is wrong.',
    braked: 'Too many wrong passwords. Wait half a minute, and try again.',
    silent: 'The server does not answer. Try again in a moment.',
  }[failed] ?? '';
  if (!failed) {
    one('#login').close('in');
  }
});
one('#login .close')?.addEventListener('click', () => one('#login').close());

/** Posts to the action servlet. It throws an error whose message is for the user. */
export async function act(fields) {
  const post = () => request('act', {method: 'POST', body: fields}).catch(() => null);
  let answer = await post();
  if (answer?.status === ENDED && await logIn()) {
    answer = await post();
  }
  const json = await answer?.json().catch(() => null);
  if (!answer?.ok || !json) {
    throw new Error(json?.detail ?? 'The server did not answer. What has been done stays done; look at the page before you try again.');
  }
  return json;
}
