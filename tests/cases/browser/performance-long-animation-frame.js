// A long animation frame is a long task, with the rendering if it needed any.
// @chromium-only
const burn = () => { for (const end = performance.now() + 130; performance.now() < end;); };
new PerformanceObserver((list) => {
  for (const entry of list.getEntries().filter(({ duration }) => duration > 120)) {
    console.log(entry.blockingDuration > 70, entry.renderStart > 0, entry.scripts[0].invoker);
  }
}).observe({ type: 'long-animation-frame' });
setTimeout(burn, 50);
setTimeout(() => requestAnimationFrame(burn), 400);
