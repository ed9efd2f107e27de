// import() takes no turn of the loop, but many microtasks.
let ticks = 0;
setImmediate(() => console.log('immediate'));
import('node:os').then(() => console.log('imported after', ticks));
(async () => {
  for (; ticks < 20; ticks++) await null;
})();
