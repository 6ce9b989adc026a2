import { formatTimes } from './clock.js';
import { connect, show } from './live.js';

const byId = id => document.getElementById(id);

formatTimes(document);
setInterval(() => formatTimes(document), 1000);

// Rows show their times in the browser's zone, so a picked day has to be a day of that zone.
if (byId('zone')) byId('zone').value = Intl.DateTimeFormat().resolvedOptions().timeZone;

byId('theme')?.addEventListener('click', () => {
  const root = document.documentElement;
  const dark = root.dataset.theme ? root.dataset.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  root.dataset.theme = dark ? 'light' : 'dark';
  localStorage.setItem('theme', root.dataset.theme);
});

document.addEventListener('htmx:beforeSwap', ({ detail }) => {
  const { xhr, target } = detail;
  if (xhr.status === 401) {
    detail.shouldSwap = false;
    location.reload();
  } else if (xhr.status >= 400 && !xhr.getResponseHeader('Content-Type')?.startsWith('text/html')) {
    // A refusal by a filter or a proxy, such as a rate limit, is not HTML.
    detail.shouldSwap = false;
    showError(target, detailOf(xhr));
  } else if (target.id === 'main') {
    detail.shouldSwap = false;
    history.replaceState(null, '', xhr.responseURL);
    show(xhr.responseText);
    connect();
  }
});

document.addEventListener('htmx:sendError', ({ detail }) =>
  showError(detail.target, 'The gateway did not answer. If you asked for a change, check whether it was made.'));

document.addEventListener('htmx:afterSwap', ({ detail }) => {
  if (detail.target.id === 'question') byId('dialog').showModal();
});

function detailOf(xhr) {
  try {
    return JSON.parse(xhr.responseText).detail;
  } catch {
    return `The request failed with status ${xhr.status}.`;
  }
}

function showError(target, text) {
  const place = target.id === 'main' ? byId('question') : target;
  place.replaceChildren(Object.assign(document.createElement('p'), { className: 'callout bad', role: 'alert', textContent: text }));
  if (place.id === 'question') byId('dialog').showModal();
}

// Remove the plan when the form changes, so that an outdated plan cannot be started.
byId('start-form')?.addEventListener('input', () => {
  htmx.trigger('#start-form', 'htmx:abort');
  byId('preview').replaceChildren();
});

document.addEventListener('keydown', event => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest('input, select, textarea, dialog')) return;
  const rows = [...document.querySelectorAll('[data-row]')];
  const at = rows.indexOf(document.activeElement);
  const next = { '/': byId('search'), j: rows[at + 1], k: rows[at - 1] }[event.key];
  if (next) {
    event.preventDefault();
    next.focus();
  }
});

// The demo's link carries its token in the fragment, which a browser sends to no server.
const token = new URLSearchParams(location.hash.slice(1)).get('token');
if (token && byId('sign-in')) {
  history.replaceState(null, '', location.pathname);
  byId('sign-in').elements.token.value = token;
  byId('sign-in').querySelector('button').focus();
}
