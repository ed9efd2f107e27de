// A captured rejection goes to the emitter's own handler, if it has one.
const EventEmitter = require('node:events');
const emitter = new EventEmitter({ captureRejections: true });
emitter[EventEmitter.captureRejectionSymbol] = (error, ...emitted) => console.log(error.message, emitted);
emitter.on('row', async () => { throw new Error('bad row'); });
emitter.emit('row', 1, 2);

process.on('warning', ({ name, type, count }) => console.log(name, type, count));
for (let i = 0; i < 11; i++) emitter.on('many', () => {});
try {
  emitter.on('row');
} catch (error) {
  console.log(String(error));
}
