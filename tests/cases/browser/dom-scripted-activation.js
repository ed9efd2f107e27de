// click() and focus() run their listeners at once, and controls do what a real click would.
box.innerHTML = `<form id="form"><input id="tick" type="checkbox"><label id="label" for="tick">x</label>
  <input type="radio" name="r" id="one" checked><input type="radio" name="r" id="two">
  <button id="send">Send</button><button id="off" disabled>Off</button></form>`;
for (const type of 'click input change submit focus blur focusin focusout'.split(' ')) {
  box.addEventListener(type, (e) => {
    console.log(type, e.target.id, e.constructor.name, e.isTrusted, e.detail, e.pointerId, e.relatedTarget?.id, tick.checked);
    if (type === 'submit') e.preventDefault();
  }, true);
}
tick.click();
label.click();
tick.onclick = () => false;
tick.click();
console.log('canceled', tick.checked);
two.click();
console.log(one.checked, two.checked);
off.click();
send.onclick = () => send.click();
send.click();
send.focus();
tick.focus();
off.focus();
tick.blur();
console.log(document.activeElement.nodeName);
