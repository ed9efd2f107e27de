// A long animation frame names each slow callback, with the microtasks after it.
// @chromium-only
// @click button 200
function burn(ms) { for (const end = performance.now() + ms; performance.now() < end;); }
const seen = [];
new PerformanceObserver((list) => {
  for (const script of list.getEntries().flatMap((frame) => frame.scripts)) {
    const { entryType, invokerType, invoker, sourceFunctionName, duration } = script.toJSON();
    if (duration >= 59) seen.push(`${entryType} ${invokerType} ${invoker} "${sourceFunctionName}"`);
    if (sourceFunctionName === 'last') console.log(seen.join('\n'));
  }
}).observe({ type: 'long-animation-frame' });
new PerformanceObserver((list, observer) => {
  const [{ name, entryType, containerType, containerId }] = list.getEntries()[0].attribution;
  console.log(name, entryType, containerType, JSON.stringify(containerId));
  observer.disconnect();
}).observe({ type: 'longtask' });

const then = (next) => setTimeout(next, 20);
button.onclick = function save() { queueMicrotask(() => burn(60)); };
outer.addEventListener('click', () => burn(60));
document.addEventListener('click', function quick() {});
window.addEventListener('click', { handleEvent() { burn(60); then(later); } });
function later() { burn(60); requestAnimationFrame(draw); }
function draw() { burn(60); then(() => scheduler.postTask(task)); }
async function task() {
  burn(60);
  await scheduler.yield();
  burn(60);
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = function receive() { burn(60); fetch('data:,').then(fetched); };
  port2.postMessage(0);
}
async function fetched() {
  burn(60);
  await new Blob(['text']).text();
  burn(60);
  await import('data:text/javascript,');
  burn(60);
  new ResizeObserver(function resized() { burn(60); then(function last() { burn(60); }); }).observe(box);
}
