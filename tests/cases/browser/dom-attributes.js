// Attributes, and classList, dataset and the properties that reflect them.
const { classList, dataset } = box;
classList.remove('nothing');
console.log(box.hasAttribute('class'));
box.className = ' a  b a ';
console.log(classList.length, classList[1], classList[2], JSON.stringify(classList.value));
classList.add('c', 'b');
console.log(classList.toggle('a'), classList.toggle('d'), classList.toggle('b', true), classList.toggle('z', false), `${classList}`);
console.log(classList.replace('d', 'b'), classList.replace('z', 'y'), classList.replace('c', 'e'), [...classList].join());
for (const bad of ['', 'a b']) try { classList.add(bad); } catch (error) { console.log(error.name); }
dataset.stepCount = 3;
box.setAttribute('DATA-Other', null);
console.log(JSON.stringify(dataset), dataset.missing, 'other' in dataset, box.getAttribute('data-step-count'));
delete dataset.other;
console.log(box.getAttributeNames().join(), box.getAttribute('missing'));
console.log(box.toggleAttribute('hidden'), box.hidden, box.toggleAttribute('hidden', true), box.tabIndex, button.tabIndex);
button.disabled = 1;
console.log(button.outerHTML, button.type);
const field = document.createElement('input');
field.setAttribute('value', 'first');
console.log(field.value, (field.value = 12, typeof field.value), field.defaultValue, field.type, field.maxLength);
document.title = 'A title';
console.log(document.title, document.hidden, document.visibilityState, document.defaultView === window);
