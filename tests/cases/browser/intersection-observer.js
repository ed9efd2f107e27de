// Its callback is a task after the frame, and it tells only of thresholds that were crossed.
box.style = 'height: 100px; width: 100px; overflow: auto';
box.innerHTML = '<div id=a style="height: 80px"></div><div id=b style="height: 80px"></div><div id=c style="height: 80px"></div><div id=d hidden></div>';
box.style.overflow = 'hidden';
const tell = (name) => (entries) => console.log(name, entries.map((e) => `${e.target.id} ${e.isIntersecting} ${e.intersectionRatio} ${e.intersectionRect.height}`).join(', '));
const plain = new IntersectionObserver(tell('viewport'), { threshold: [1, 0, 0.5] });
const wide = new IntersectionObserver(tell('margin'), { root: box, rootMargin: '0px 0px 70%' });
console.log(plain.thresholds.join(), plain.rootMargin, wide.rootMargin, plain.root);
for (const target of box.children) plain.observe(target), wide.observe(target);
wide.observe(outer);
new ResizeObserver(() => { console.log('resize observer'); queueMicrotask(() => console.log('its microtask')); }).observe(box);
requestAnimationFrame(() => console.log('frame callback'));
for (const options of [{ threshold: 2 }, { rootMargin: '1em' }, { rootMargin: '0' }, { root: 1 }]) {
  try { new IntersectionObserver(() => {}, options); console.log('accepted'); } catch (error) { console.log(error.name); }
}
setTimeout(() => { box.scrollTop = 10; }, 200);
setTimeout(() => { box.scrollTop = 100; }, 400);
setTimeout(() => { plain.unobserve(b); wide.disconnect(); b.remove(); c.style.height = '200px'; }, 600);
