// A listener is the same if its target, type, function and phase are.
const listener = (event) => console.log(event.currentTarget.id, event.type, event.eventPhase);
for (const target of [outer, button, outer]) {
  for (const type of ['click', 'other']) for (const capture of [true, false, true]) target.addEventListener(type, listener, capture);
}
button.onclick = listener;
button.click();
outer.removeEventListener('click', listener, true);
button.removeEventListener('click', listener);
button.removeEventListener('click', null);
button.click();
