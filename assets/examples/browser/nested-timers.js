// The seventh nested timer waits 4 ms.
function hop(n, since) {
  const now = performance.now();
  const ms = Math.round(now - since);
  console.log(`timer ${n} waited ${ms} ms`);
  if (n < 9) setTimeout(hop, 0, n + 1, now);
}
setTimeout(hop, 0, 1, performance.now());
