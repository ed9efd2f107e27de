// Logs the 99th percentile, in milliseconds, of the time from a frame's vsync to its callback.
// The first second is left out, while the window settles.
const SKIPPED = 60, FRAMES = 300, lags = [], box = document.getElementById('box');
box.style.cssText = 'width: 40px; height: 40px; background: teal';
function animate(vsync) {
  lags.push(performance.now() - vsync);
  box.style.transform = `translateX(${lags.length}px)`;
  if (lags.length < SKIPPED + FRAMES) requestAnimationFrame(animate);
  else console.log(lags.slice(SKIPPED).sort((a, b) => a - b)[Math.ceil(FRAMES * 0.99) - 1]);
}
requestAnimationFrame(animate);
