// looplab's eyes in the page. It runs in the same separate world as work.js, before any script of
// the page's.
const report = (type, more) => looplabSend(JSON.stringify({ type, ...more }));
const epochNow = () => performance.timeOrigin + performance.now();

// For work.js, whose own functions are to be all that a flame chart shows. Also runs in its worker.
class WorkReporter {
  toldAt = 0;
  done = 0;

  constructor(id) {
    this.id = id;
  }

  tell(type, more) {
    const { id, done } = this;
    this.toldAt = performance.now();
    this.done = 0;
    looplabSend(JSON.stringify({ type, id, done, at: performance.timeOrigin + this.toldAt, ...more }));
  }

  addProgress(ms, now) {
    this.done += ms;
    if (now - this.toldAt > 30) this.tell('work-progress');
  }

  // A long piece gets a bar of its own at once. Short ones only show that the thread is alive.
  beginTask(ms) {
    if (ms > 12) this.tell('work-task', { ms });
    else if (performance.now() - this.toldAt > 12) this.tell('work-task');
  }
}

function findTarget(target) {
  try {
    return document.getElementById(target.replace(/^#/, '')) ?? document.querySelector(target);
  } catch {
    return null; // it is no selector either
  }
}

// For each key of `targets`: the middle of that element, or why it has none.
function locate(targets, scrolls) {
  return Object.fromEntries(Object.keys(targets).map((target) => {
    const element = findTarget(target);
    if (!element) return [target, 'the page has no element with that id or selector'];
    const middle = () => {
      const box = element.getClientRects()[0];
      if (!box) return 'it is not displayed';
      const [left, right] = [Math.max(box.left, 0), Math.min(box.right, innerWidth)];
      const [top, bottom] = [Math.max(box.top, 0), Math.min(box.bottom, innerHeight)];
      if (box.width === 0 || box.height === 0) return 'it has no size';
      return left < right && top < bottom ? [(left + right) / 2, (top + bottom) / 2] : 'it is out of view';
    };
    if (scrolls && middle() === 'it is out of view') element.scrollIntoView({ block: 'center', behavior: 'instant' });
    return [target, middle()];
  }));
}

function focusedElement() {
  let element = document.activeElement;
  for (let inner; (inner = element?.shadowRoot?.activeElement ?? element?.contentDocument?.activeElement);) element = inner;
  return element;
}

// A canvas cannot take the focus, but whoever clicks a game expects it to take the keys. So does
// whoever tabs from a field to a button.
let playing = false;

// Frames in two processes report in any order, so each says who it is.
const frameId = Math.random();

function reportFocus() {
  const typing = Boolean(focusedElement()?.matches(':read-write, select, option'));
  report('focus', { frameId, typing, playing: playing && !typing });
}

function leaveField() {
  playing = false;
  focusedElement()?.blur();
}

// For the pages that looplab makes itself: the demo, and the body that a bare script gets.
const themeSheet = new CSSStyleSheet();
function setTheme(css) {
  themeSheet.replaceSync(css);
  if (!document.adoptedStyleSheets.includes(themeSheet)) document.adoptedStyleSheets.push(themeSheet);
}

const twoFrames = () => new Promise((go) => {
  if (document.hidden) go();
  requestAnimationFrame(() => requestAnimationFrame(go));
});

// So that a bare script starts at once when it is run, and meets a page at rest, as in the model.
async function prepareScript(href, isModule) {
  const link = Object.assign(document.createElement('link'), { href, rel: isModule ? 'modulepreload' : 'preload', as: 'script' });
  const fetched = new Promise((go) => { link.onload = link.onerror = go; });
  document.head.append(link);
  await Promise.all([fetched, twoFrames()]);
  link.remove();
}

function runScript(src, isModule) {
  const script = Object.assign(document.createElement('script'), { src });
  if (isModule) script.type = 'module';
  script.onload = () => {
    // The body has loaded long since, but a script may wait for these, as at the end of one.
    document.dispatchEvent(new Event('DOMContentLoaded', { bubbles: true }));
    dispatchEvent(new Event('load'));
    report('script', { ran: true });
  };
  script.onerror = () => report('script', { ran: false });
  document.head.append(script);
  return epochNow();
}

function isAnimating() {
  return document.getAnimations().some((animation) =>
    animation.playState === 'running' && animation.effect.getComputedTiming().endTime < Infinity);
}

if (window === top) {
  const address = location.href;
  report('document', { address, at: epochNow(), isError: location.protocol === 'chrome-error:' });
  addEventListener('load', () => {
    report('load', { address, status: performance.getEntriesByType('navigation')[0]?.responseStatus });
  }, { once: true });
}
for (const name of ['pointerdown', 'pointerup', 'keydown', 'keyup']) {
  addEventListener(name, (event) => event.isTrusted && report('input', { at: epochNow() }), { capture: true, passive: true });
}
addEventListener('pointerdown', (event) => {
  playing = event.composedPath()[0].localName === 'canvas';
  reportFocus();
}, true);
addEventListener('keydown', (event) => { playing ||= event.key === 'Tab'; }, true);
addEventListener('focusin', reportFocus, true);
addEventListener('focusout', () => report('blur', { frameId, playing }), true);
// A field that is removed loses the focus without an event.
addEventListener('keyup', reportFocus, true);
//# sourceURL=looplab:probe
