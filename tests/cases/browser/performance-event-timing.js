// A slow click is timed from the input to the next paint, in steps of 8 ms.
// @chromium-only
// @click button 200
new PerformanceObserver((list) => {
  for (const entry of list.getEntriesByName('click')) {
    console.log(entry.target.id, entry.duration % 8, entry.duration >= 128,
      entry.processingEnd - entry.processingStart >= 129, entry.interactionId > 0);
  }
}).observe({ type: 'event' });
button.onclick = () => {
  for (const end = performance.now() + 130; performance.now() < end;);
  box.textContent = 'done';
};
