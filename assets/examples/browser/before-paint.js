// Microtasks run before the next frame.
box.style.cssText = `
  width: 40px; height: 40px;
  background: teal`;

requestAnimationFrame(function frame() {
  console.log('it sees', box.style.width);
});

queueMicrotask(function widen() {
  box.style.width = '200px';
});
