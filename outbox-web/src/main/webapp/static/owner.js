// A page belongs to the user for whom it was made. Once another has logged in, nothing of it may stay in the tab.
import {one} from './dom.js';

export const owner = document.body.dataset.owner;

let gone = false;

export const isGone = () => gone;

/** Empties the page at once, since loading it for the new user can hang. It never resolves, so that its caller stops too. */
export function giveUpPage() {
  if (!gone) {
    gone = true;
    one('#main').replaceChildren();
    one('#dialog').remove();
    one('#notice span').textContent = one('#find').value = document.title = '';
    try {
      history.replaceState(null, '');
    } finally {
      location.reload();
    }
  }
  return new Promise(() => {});
}

// A tab in the background asks the server nothing, so each new page tells the others of its console whose it is.
const tabs = new BroadcastChannel(`owner of ${new URL('.', location.href).pathname}`);
tabs.addEventListener('message', ({data}) => data === owner || giveUpPage());
tabs.postMessage(owner);
