// Within a frame, each round of ResizeObserver reaches only deeper elements; the rest is an error.
window.addEventListener('error', (e) => { console.log('error:', e.message, e.error); e.preventDefault(); });
box.innerHTML = '<div id="inner" style="height:5px;width:10px;padding:2px 3px;border:1px solid"></div><b id="none"></b>';
box.style.width = '300px';
let frame = 0;
const count = () => { if (++frame < 6) requestAnimationFrame(count); };
requestAnimationFrame(count);
let rounds = 0;
const observer = new ResizeObserver((entries, self) => {
  for (const { target, contentRect: r, borderBoxSize } of entries) {
    console.log('frame', frame, target.id, r.x, r.y, r.width, r.height, borderBoxSize[0].inlineSize, self === observer);
  }
  queueMicrotask(() => console.log('microtask'));
  if (++rounds < 4) inner.style.width = 10 + rounds + 'px';
});
for (const element of [box, inner, none]) observer.observe(element);
