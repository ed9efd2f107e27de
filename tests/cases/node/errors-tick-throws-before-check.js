// What a throwing tick leaves behind runs before the check phase takes up its immediates.
process.on('uncaughtException', (error) => console.log('uncaught', error));
setImmediate(() => console.log('immediate'));
process.nextTick(() => { throw 1; });
process.nextTick(() => { throw 2; });
queueMicrotask(() => {
  console.log('microtask');
  setImmediate(() => console.log('its immediate'));
  setTimeout(() => console.log('its timer'));
  const end = Date.now() + 5;
  while (Date.now() < end);
});
