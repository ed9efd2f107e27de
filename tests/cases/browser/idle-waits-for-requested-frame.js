// While a frame has been asked for, an idle callback waits until it has been rendered.
setTimeout(() => {
  requestIdleCallback(() => console.log('idle'));
  requestAnimationFrame(() => console.log('frame'));
}, 100);
