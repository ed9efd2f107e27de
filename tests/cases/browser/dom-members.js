// Every member that Chromium's nodes and events have is here too: modelled, or failing by name.
// @chromium-only
function namesOf(object) {
  const names = new Set();
  const shared = [EventTarget.prototype, Event.prototype, Object.prototype];
  for (let at = Object.getPrototypeOf(object); !shared.includes(at); at = Object.getPrototypeOf(at)) {
    for (const name of Object.getOwnPropertyNames(at)) names.add(name);
  }
  if (object === document) names.add('location'); // its own, in Chromium
  return names;
}
function show(object, base) {
  const known = base ? namesOf(base) : new Set();
  console.log(`${object.localName ?? object.nodeName ?? object.constructor.name}:`,
    [...namesOf(object)].filter((name) => !known.has(name)).sort().join(' '));
}

const span = document.createElement('span');
show(span);
for (const node of [document, new Text(), new Comment(), new DocumentFragment()]) show(node, span);
for (const tag of ('a blockquote body br button caption data del div dl fieldset form h1 head hr html img input ' +
  'label legend li menu meta ol output p pre progress style table tbody td textarea time title tr ul').split(' ')) {
  show(document.createElement(tag), span);
}
for (const kind of [UIEvent, SubmitEvent, TransitionEvent]) show(new kind(''));
for (const kind of [MouseEvent, KeyboardEvent, FocusEvent, InputEvent]) show(new kind(''), new UIEvent(''));
for (const kind of [PointerEvent, WheelEvent]) show(new kind(''), new MouseEvent(''));
for (const part of [span.classList, span.childNodes, span.children, new DOMRect(), matchMedia('all')]) show(part);

span.ariaValueNow = 5;
span.setAttribute('aria-busy', 'true');
console.log(span.outerHTML, span.ariaBusy, span.ariaLabel, span.role);
span.ariaBusy = null;
console.log(span.outerHTML);
