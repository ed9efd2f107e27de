// Keys edit a focused field, Enter commits it, and Tab moves on to a button that keys can press.
// @key a 100
// @key B 160
// @key Backspace 220
// @key x 280
// @key Enter 340
// @key Tab 400
// @key Enter 460
// @key Space 520
box.innerHTML = '<input id="field"><button id="go">Go</button>';
field.focus();
const types = 'keydown keypress beforeinput input change keyup blur focusout focus focusin click';
for (const type of types.split(' ')) {
  box.addEventListener(type, (e) => {
    if (type === 'keydown' && e.key === 'x') e.preventDefault();
    console.log(type, e.target.id, e.constructor.name, e.cancelable, JSON.stringify(e.key), e.code,
      e.keyCode, e.charCode, e.which, e.inputType, e.data, JSON.stringify(field.value));
  }, true);
}
