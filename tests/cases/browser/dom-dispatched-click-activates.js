// A MouseEvent named "click" does what a click does, whoever dispatches it. A plain Event does not.
box.innerHTML = `<form><label><b>word</b><input type="checkbox"></label><input type="radio" name="r" checked>
  <input type="radio" name="r"><button><i>go</i></button><input type="checkbox" disabled></form>`;
const [tick, first, second, disabled] = box.querySelectorAll('input');
const form = box.firstChild;
for (const type of ['click', 'input', 'change', 'submit']) {
  form.addEventListener(type, (event) => {
    console.log(' ', type, event.target.tagName, tick.checked, event.isTrusted);
    if (type === 'submit') event.preventDefault();
  }, true);
}
function send(name, target, event) {
  console.log(name);
  console.log(' ', target.dispatchEvent(event), tick.checked, first.checked, second.checked, disabled.checked);
}
const click = (options) => new MouseEvent('click', options);
send('a mouse event', tick, click());
send('a pointer event', tick, new PointerEvent('click'));
send('a plain event', tick, new Event('click'));
send('another type', tick, new MouseEvent('mouseup'));
send('a radio button', second, click());
first.onclick = (event) => event.preventDefault();
send('canceled', first, click({ cancelable: true }));
send('not cancelable', first, click());
send('inside a button', form.querySelector('i'), click({ bubbles: true }));
send('inside a button, not bubbling', form.querySelector('i'), click());
send('a button, not bubbling', form.querySelector('button'), click());
send('inside a label', form.querySelector('b'), click({ bubbles: true }));
send('disabled', disabled, click());
send('a text node', form.querySelector('i').firstChild, click({ bubbles: true }));
tick.addEventListener('click', () => tick.click(), { once: true });
send('click() within', tick, click());
tick.addEventListener('click', () => tick.dispatchEvent(click()), { once: true });
console.log('within click()');
tick.click();
