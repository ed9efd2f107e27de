// Members lie on the same prototypes as in Chromium, and testing for one never throws.
// @chromium-only
for (const name of ['offsetTop', 'innerText', 'dataset', 'style', 'onclick', 'clientTop', 'classList', 'remove']) {
  console.log(name, [Node, Element, HTMLElement].filter((type) => Object.hasOwn(type.prototype, name)).map((type) => type.name).join());
}
for (const node of [document, document.firstChild, ...['b', 'a-b', 'bogus', 'td'].map((tag) => document.createElement(tag))]) {
  console.log(node.nodeName, node.nodeType, node.constructor.name);
}
for (const [object, name] of [[document, 'createRange'], [box, 'attachShadow'], [box.classList, 'supports'], [new MouseEvent(''), 'layerX']]) {
  console.log(name, typeof (typeof object[name]), typeof (name in object));
}

const span = document.createElement('span');
span.ariaValueNow = 5;
span.setAttribute('aria-busy', 'true');
console.log(span.outerHTML, span.ariaBusy, span.ariaLabel, span.role);
span.ariaBusy = null;
console.log(span.outerHTML);
