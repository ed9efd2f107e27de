// From the seventh on, nested timers wait at least 4 ms.
let last = performance.now();

function hop(number) {
  const waited = Math.round(performance.now() - last);
  console.log(`timer ${number} waited ${waited} ms`);
  last = performance.now();
  if (number < 9) setTimeout(hop, 0, number + 1);
}
setTimeout(hop, 0, 1);
