// Many tasks fit between two frames.
let tasks = 0, frames = 0;

onmessage = function task() {
  tasks++;
  const end = performance.now() + 2;
  while (performance.now() < end);
  if (frames < 5) postMessage('', '*');
};
postMessage('', '*');

requestAnimationFrame(function frame() {
  console.log('frame', ++frames, 'tasks', tasks);
  if (frames < 5) requestAnimationFrame(frame);
  tasks = 0;
});
