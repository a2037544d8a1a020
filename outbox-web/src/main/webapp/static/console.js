// Refreshing, selecting and the action dialog. refreshPage, askFor and takeStep are the remote commands of page.xhtml.
window.Outbox = (() => {
  'use strict';
  const REFRESH_MILLIS = 4000;
  const one = selector => document.querySelector(selector);
  const all = selector => [...document.querySelectorAll(selector)];
  const selected = new Set();
  const opened = new Set();
  let timer, noticeTimer, focused, stepping;
  let updatedAt = new Date();

  // Refreshing

  const isBusy = () => selected.size > 0 || PF('dialog').isVisible() || !getSelection().isCollapsed;
  const clock = () => `${updatedAt.toISOString().slice(11, 19)} UTC`;

  function refreshIn(millis) {
    clearTimeout(timer);
    timer = setTimeout(() => {
      one('#freshness').textContent = `Updated at ${clock()}${isBusy() ? '; paused while you work' : ''}.`;
      if (document.hidden || isBusy()) {
        refreshIn(500);
      } else {
        refreshPage();
      }
    }, millis);
  }

  function refreshed(xhr) {
    const ok = succeeded(xhr);
    if (ok) {
      updatedAt = new Date();
      restore();
    } else if (xhr) {
      failed(xhr);
    }
    one('#stale').hidden = ok;
    one('#stale').textContent = `The server does not answer. This page is from ${clock()}.`;
    refreshIn(REFRESH_MILLIS);
  }

  const succeeded = xhr => xhr?.status === 200 && !xhr.responseXML?.querySelector('error');

  function failed(xhr) {
    const ended = xhr.status === 401 || xhr.responseXML?.querySelector('error-name')?.textContent.includes('ViewExpired');
    // Reloading would lose a correction that is being typed.
    if (ended && one('#editor')?.hidden !== false) {
      location.reload();
    }
  }

  // A refresh replaces the elements, and what the user did to them must outlast it.
  const identity = element => element.id || element.dataset.ask || element.getAttribute('href') || element.value
      || element.closest('details')?.id;

  function restore() {
    const boxes = all('input[name=id]');
    boxes.forEach(box => box.checked = selected.has(box.value));
    readSelection();
    all('#live details').forEach(details => details.open = opened.has(details.id));
    if (focused && document.activeElement === document.body) {
      all('#live :is(a, button, input, summary)').find(element => identity(element) === focused)?.focus({preventScroll: true});
    }
    all('time').forEach(time => time.title = new Date(time.dateTime).toLocaleString([], {dateStyle: 'medium', timeStyle: 'long'}));
    one('#freshness').textContent = `Updated at ${clock()}.`;
  }

  function readSelection() {
    const boxes = all('input[name=id]');
    selected.clear();
    boxes.filter(box => box.checked).forEach(box => selected.add(box.value));
    document.body.classList.toggle('selecting', selected.size > 0);
    if (one('#all')) {
      one('#all').checked = selected.size > 0 && selected.size === boxes.length;
      one('#all').indeterminate = selected.size > 0 && selected.size < boxes.length;
    }
  }

  // Acting

  function notify(text) {
    one('#notice').textContent = text;
    clearTimeout(noticeTimer);
    noticeTimer = setTimeout(() => one('#notice').textContent = '', 8000);
  }

  const problemOf = (xhr, args) => succeeded(xhr) ? args.problem
      : 'The server did not answer. Reload the page to see what has been done.';

  function asked(xhr, args) {
    if (args?.confirm) {
      PF('dialog').show();
      one('#confirm [name=reason]').focus();
    } else if (args?.token) {
      one('#grant').reset();
      one('#token code').textContent = args.token;
      one('#token').hidden = false;
      refreshIn(100);
    } else {
      notify(problemOf(xhr, args) ?? args.notice);
      refreshIn(1200);
    }
  }

  function setStepping(on) {
    stepping = on;
    one('#confirm .solid').disabled = on;
    one('#confirm [name=reason]').readOnly = on;
    one('#confirm [data-close]').textContent = on ? 'Stop' : 'Cancel';
  }

  const step = () => takeStep([{name: 'reason', value: one('#confirm [name=reason]').value}]);

  function stepped(xhr, args) {
    const problem = problemOf(xhr, args);
    if (problem) {
      setStepping(false);
      one('#confirm .problem').textContent = problem;
    } else if (args.notice) {
      finish(args.notice);
    } else {
      const progress = `${args.changed.toLocaleString('en')} of ${Number(one('#confirm').dataset.events).toLocaleString('en')}`;
      one('#confirm .progress').hidden = false;
      one('#confirm .progress span').textContent = `${progress} done. Keep this page open.`;
      one('#confirm progress').value = args.changed;
      if (stepping) {
        step();
      } else {
        finish(`Stopped after ${progress}. The others are as they were.`);
      }
    }
  }

  function finish(notice) {
    PF('dialog').hide();
    all('input[name=id]').forEach(box => box.checked = false);
    readSelection();
    notify(notice);
    // The payload is outside the part that is refreshed.
    if (notice.startsWith('Erased')) {
      all('.content, #editor').forEach(part => part.remove());
    }
    refreshIn(100);
  }

  function replaced(xhr, args) {
    if (args?.replaced) {
      location.reload();
    } else {
      one('#replace .problem').textContent = problemOf(xhr, args);
    }
  }

  document.addEventListener('click', ({target}) => {
    const {ask, selection, open, close} = target.closest('button')?.dataset ?? {};
    if (ask) {
      askFor([{name: 'ask', value: ask + (selection ? [...selected].map(row => `&row=${encodeURIComponent(row)}`).join('') : '')}]);
    } else if (open) {
      one(`#${open}`).hidden = false;
      one(`#${open}`).scrollIntoView();
      one(`#${open} textarea`)?.focus();
    } else if (close) {
      PF('dialog').hide();
    }
  });

  document.addEventListener('submit', event => {
    if (event.target.id === 'confirm') {
      event.preventDefault();
      one('#confirm .problem').textContent = '';
      setStepping(true);
      step();
    } else if (event.target.dataset.do) {
      event.preventDefault();
      askFor([{name: 'ask', value: `do=${event.target.dataset.do}&${new URLSearchParams(new FormData(event.target))}`}]);
    }
  });

  document.addEventListener('change', ({target}) => {
    if (target.id === 'all') {
      all('input[name=id]').forEach(box => box.checked = target.checked);
    }
    readSelection();
  });

  document.addEventListener('toggle', ({target}) => target.open ? opened.add(target.id) : opened.delete(target.id), true);
  document.addEventListener('pointerdown', () => focused = null);
  document.addEventListener('focusin', ({target}) => {
    if (!target.closest('#dialog')) {
      focused = target.closest('#live') && identity(target);
    }
  });

  document.addEventListener('keydown', event => {
    if (event.key === '/' && !event.target.matches('textarea, input:not([type=checkbox])') && !PF('dialog').isVisible()) {
      event.preventDefault();
      one('#find').focus();
    }
  });

  // On a phone the filter would fill the first screen.
  if (one('#filter') && matchMedia('(max-width: 56rem)').matches && !location.search) {
    one('#filter').open = false;
  }
  restore();
  refreshIn(REFRESH_MILLIS);
  return {refreshed, failed, asked, stepped, replaced, closed: () => stepping = false};
})();
