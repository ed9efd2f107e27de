// Calls every member of the DOM's classes on random objects with random arguments, while
// listeners, observers and conversions change the tree underneath. Anything may throw; the tree must
// stay whole. The test defines SEED before this.
let state = SEED;
const below = (n) => (state = (Math.imul(state, 1103515245) + 12345) >>> 0, (state >>> 8) % n);
const pick = (list) => list[below(list.length)];

const body = document.body;
const html = document.documentElement;
const pool = [document, body, outer, button, box, window];
const events = ('click mousedown pointerdown pointerup pointerenter pointerleave focus blur focusout input ' +
  'beforeinput change keydown keypress keyup submit scroll wheel transitionrun transitionend transitioncancel').split(' ');
const plain = [undefined, null, true, 0, 1, -1, 1e300, NaN, 2n, Symbol('s'), '', 'a', 'div', 'input', 'id', 'class',
  'style', 'type', 'checkbox', 'onclick', 'throw 1', '(', '*', 'li:nth-child(2) b', 'beforebegin', 'afterend', '10px',
  'display:flex;overflow:auto;height:9px', '\ud800\0', '<form><label>x<input type=radio name=a></label><input><button id=button>',
  '<ul><li onclick="this.remove()"><b>t</b><li>', '<style>* { margin: 1px; transition: 20ms }</style>', 'scale(0)',
  {}, [],
  { childList: true, subtree: true, attributeOldValue: true, characterData: true }, { top: 5, bubbles: true }];

let depth = 0;
let calls = 0;
let throws = 0;
let callbacks = 0;

function meddle() {
  callbacks++;
  if (depth < 3 && below(2)) step();
  if (below(9) === 0) throw new Error('from a callback');
}

function argument() {
  switch (below(8)) {
    case 0: return { toString() { meddle(); return pick(plain); } };
    case 1: return meddle;
    case 2: case 3: case 4: return pick(pool);
    default: return pick(plain);
  }
}

function remember(value) {
  if (typeof value !== 'object' || value === null || plain.includes(value) || Array.isArray(value)) return;
  pool[pool.length < 40 ? pool.length : 6 + below(34)] = value;
}

const windowMembers = ['getComputedStyle', 'matchMedia', 'scrollTo', 'scrollBy'];
const members = new Map();
function membersOf(object) {
  if (object === window) return windowMembers;
  const prototype = Object.getPrototypeOf(object);
  if (!members.has(prototype)) {
    const names = ['0', 'width', 'transform'];
    for (const name in prototype) if (!name.startsWith('on') || name === 'onclick') names.push(name);
    members.set(prototype, names);
  }
  return members.get(prototype);
}

const makers = [
  () => document.createElement(pick(['div', 'input', 'button', 'label', 'form', 'style', 'textarea', 'progress'])),
  () => pick(pool).appendChild(pick(pool)),
  () => body.appendChild(pick(pool)),
  () => pick(pool).addEventListener(pick(events), meddle, { capture: !below(2), once: !below(3) }),
  () => pick(pool).removeEventListener(pick(events), meddle, !below(2)),
  () => new (pick([Text, DocumentFragment, MouseEvent, KeyboardEvent, DOMRect]))(argument(), argument()),
  () => {
    const observer = new (pick([MutationObserver, ResizeObserver]))((entries) => { remember(entries[0]); if (below(2)) observer.disconnect(); meddle(); });
    observer.observe(pick(pool), plain.at(-2));
    return observer;
  },
];

function step() {
  depth++;
  calls++;
  try {
    const object = pick(pool);
    const name = pick(membersOf(object));
    if (below(4) === 0) remember(pick(makers)());
    else if (typeof object[name] === 'function') {
      remember(object[name].call(below(20) ? object : argument(), ...Array.from({ length: below(4) }, argument)));
    } else if (below(2)) remember(object[name]);
    else object[name] = argument();
  } catch {
    throws++;
  }
  depth--;
}

function check(node) {
  let previous = null;
  let count = 0;
  for (let child = node.firstChild; child; previous = child, child = child.nextSibling) {
    if (child.parentNode !== node || child.previousSibling !== previous || node.childNodes.item(count++) !== child ||
        child.isConnected !== node.isConnected) console.log('broken');
    check(child);
  }
  if (node.lastChild !== previous || node.childNodes.length !== count) console.log('broken');
}

addEventListener('error', (event) => event.preventDefault());
for (const type of events) addEventListener(type, meddle, true);
let frames = 0;
requestAnimationFrame(function frame() {
  for (let i = 0; i < 300; i++) step();
  for (const node of pool) if (node instanceof Node) check(node);
  try {
    document.documentElement?.remove();
    document.append(html);
    html.replaceChildren(body);
    body.querySelector('input')?.focus();
  } catch {}
  if (++frames < 20) requestAnimationFrame(frame);
  else console.log('whole', calls >= 6000, throws > 100 && throws < calls * 0.8, callbacks > 100);
});
