// Keeps the sheet current. Its own address is also its event stream, and each `sheet` event is the whole of it,
// so a connection that was lost has missed nothing once the next one opens.

import { phrase, setClock, tellTimes } from './clock.js';
import { morph } from './morph.js';

/** The gateway sends a pulse every second. */
const SILENCE = 5000;
const RETRY = 1000;
/** A browser allows only six connections to a host, so a tab in the background keeps none. It looks this often, for its title. */
const GLANCE = 15000;

const main = document.getElementById('main');
const link = document.getElementById('link');
const banner = document.getElementById('stale');
const cause = document.getElementById('stale-cause');

let source;
let watchdog;
let currentAt = new Date().toISOString();

export function show(html) {
  const template = document.createElement('template');
  template.innerHTML = html;
  tellTimes(template.content);
  morph(main, template.content);
  htmx.process(main);
  entitle();
}

function entitle() {
  document.title = (banner.hidden ? '' : 'Stale: ') + main.querySelector('[data-title]').dataset.title;
}

function say(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function report(trouble) {
  say(link, trouble ? 'Stale' : 'Live');
  link.dataset.state = trouble ? 'stale' : 'live';
  if (trouble) say(cause, `${trouble} It was last current at ${phrase('clock', currentAt)}.`);
  banner.hidden = !trouble;
  entitle();
}

function after(delay, action) {
  clearTimeout(watchdog);
  watchdog = setTimeout(action, delay);
}

async function lost() {
  source.close();
  report('The live connection was lost or refused; trying again.');
  after(document.hidden ? GLANCE : RETRY, follow);
  // An EventSource does not tell why it failed, and a session that has ended needs the sign-in page.
  const answer = await fetch(location.href, { method: 'HEAD', headers: { 'HX-Request': 'true' }, signal: AbortSignal.timeout(SILENCE) }).catch(() => null);
  if (answer?.status === 401) location.reload();
}

export function follow() {
  source?.close();
  source = new EventSource(location.pathname + location.search);
  after(SILENCE, lost);
  source.addEventListener('error', lost);
  source.addEventListener('sheet', event => show(event.data));
  source.addEventListener('pulse', event => {
    const pulse = JSON.parse(event.data);
    setClock(pulse.now);
    currentAt = pulse.currentAt;
    report(pulse.fresh ? null : 'The gateway cannot reach Kafka.');
    if (document.hidden) {
      source.close();
      after(GLANCE, follow);
    } else {
      after(SILENCE, lost);
    }
  });
}

if (link?.dataset.follow) {
  follow();
  document.addEventListener('visibilitychange', follow);
}
