// An animation of your own, and a button whose handler is too slow.
box.style.cssText = 'width: 60px; height: 60px; margin-top: 40px; ' +
  'border-radius: 12px; background: #56b4e9';

requestAnimationFrame(function slide(time) {
  const x = (innerWidth - 100) * (1 + Math.sin(time / 400)) / 2;
  box.style.transform = `translateX(${x}px)`;
  requestAnimationFrame(slide);
});

button.textContent = 'Sort 400 ms of data';
button.onclick = function sort() {
  const end = performance.now() + 400;
  while (performance.now() < end);
  console.log('sorted');
};
