// A busy page is never idle, so set a timeout.
const say = (name) => () =>
  console.log(name, Math.round(performance.now()));

requestIdleCallback(say('no timeout, at'));
requestIdleCallback(say('timeout, at'),
  { timeout: 300 });

onmessage = function busy() {
  const end = performance.now() + 20;
  while (performance.now() < end);
  if (end < 1000) postMessage('', '*');
};
postMessage('', '*');
