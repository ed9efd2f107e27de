// Which records each kind of change makes, and for whom.
const name = (node) => (node ? node.nodeName : '-');
const names = (list) => [...list].map(name).join('+') || '-';
const observer = new MutationObserver(() => {});
observer.observe(box, { childList: true, subtree: true, attributeOldValue: true, characterData: true });
function show(label, change) {
  change();
  console.log(label, observer.takeRecords().map((r) => r.type === 'childList'
    ? `${name(r.target)} ${names(r.addedNodes)} ${names(r.removedNodes)} ${name(r.previousSibling)} ${name(r.nextSibling)}`
    : `${r.type} ${r.attributeName} ${r.oldValue}`).join(' | '));
}
show('markup', () => { box.innerHTML = '<a></a><b></b><i></i>'; });
const [a, b, i] = box.children;
show('move', () => box.append(a));
show('several', () => b.append(a, 'x'));
show('replace', () => box.replaceChild(a, i));
show('text', () => { a.textContent = 'one'; });
show('text again', () => { a.textContent = 'two'; });
show('same text', () => { a.textContent = 'two'; });
show('markup text', () => { a.innerHTML = 'three'; });
show('inner text', () => { a.innerText = 'four'; });
show('data', () => { a.firstChild.data = 'five'; });
show('style', () => { a.style.width = '1px'; a.style.width = '1px'; a.style.width = 'bad'; a.style.margin = 0; });
show('class', () => { a.classList.add('x'); a.classList.add('x'); a.classList.toggle('y', false); a.removeAttribute('none'); });
show('removed, still watched', () => { b.remove(); b.id = 'gone'; });
queueMicrotask(() => {
  show('no longer', () => { b.id = 'later'; });
  observer.observe(box, { attributeFilter: ['title'] });
  show('filtered', () => { box.title = 't'; box.lang = 'l'; a.title = 't'; });
  const second = new MutationObserver(() => console.log('second'));
  const third = new MutationObserver(function (records, self) { console.log('third', records.length, this === self); });
  third.observe(a, { attributes: true });
  third.observe(box, { attributes: true, subtree: true });
  second.observe(document, { attributes: true, subtree: true });
  a.id = 'once';
  for (const options of [{}, { attributes: false, attributeOldValue: true }]) {
    try { second.observe(box, options); } catch (error) { console.log(error.name); }
  }
});
