// Seeded changes to lists that grow to hundreds of listeners and shrink again.
const emitter = new (require('events'))().setMaxListeners(0);
let seed = 1, heard = [];
const random = (n) => (seed = (Math.imul(seed, 1103515245) + 12345) >>> 0, (seed >>> 8) % n);
const listeners = Array.from({ length: 150 }, (_, id) => Object.assign(() => { heard.push(id); if (!random(20)) change(2); }, { id }));
function change(adding) {
  const listener = listeners[random(listeners.length)];
  if (random(10) < adding) emitter[['on', 'once', 'prependListener', 'prependOnceListener'][random(4)]]('x', listener);
  else emitter.off('x', random(4) ? listener : emitter.rawListeners('x')[random(50)] ?? listener);
}
for (const adding of [9, 9, 5, 1, 0, 0, 9, 7, 0, 0, 0]) {
  for (let i = 0; i < 500; i++) change(adding);
  heard = emitter.listeners('x').map((listener) => listener.id);
  const counts = [emitter.listenerCount('x'), emitter.listenerCount('x', listeners[0]), emitter.emit('x'), emitter.listenerCount('x')];
  console.log(counts, require('crypto').hash('md5', heard.join()));
}
