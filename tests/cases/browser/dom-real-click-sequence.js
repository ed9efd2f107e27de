// A real click: the pointer arrives, presses, takes the focus and lets go.
// @click button 100
const name = (node) => (node === null ? 'null' : node.id || node.nodeName);
const types = 'pointerover pointerenter mouseover mouseenter pointermove mousemove pointerdown ' +
  'mousedown focus focusin pointerup mouseup click';
for (const type of types.split(' ')) {
  document.addEventListener(type, (e) => {
    console.log(type, name(e.target), e.constructor.name, e.bubbles, e.cancelable, e.composed,
      e.button, e.buttons, e.detail, e.which, e.pointerType, e.pointerId, name(e.relatedTarget),
      name(document.activeElement));
  }, true);
}
button.onclick = (e) => console.log(e.clientX, e.pageX, e.x, e.offsetX, e.view === window, e.shiftKey);
