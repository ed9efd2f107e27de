// Subclasses old and new, the order of listeners, and the special events.
const EventEmitter = require('node:events');
const { inherits } = require('node:util');
function Old() { EventEmitter.call(this); }
inherits(Old, EventEmitter);
class Clock extends EventEmitter { ticks = 0; }
console.log(new Old(), new Clock(), new Old() instanceof EventEmitter);
const clock = new Clock();
const a = function (n) { console.log('a', n, this === clock); clock.off('tick', b); };
const b = (n) => console.log('b', n);
clock.on('removeListener', (name, listener) => console.log('removed', name, listener.name));
clock.on('newListener', (name) => console.log('new', name));
clock.once('tick', a).on('tick', b).on(Symbol('quiet'), b);
console.log(clock.eventNames(), clock.listeners('tick'), clock.rawListeners('tick')[0].listener, clock.listenerCount('tick', b));
console.log(clock.emit('tick', 1), clock.emit('tick', 2));
clock.removeAllListeners();
for (const value of [new RangeError('thrown'), 'text']) {
  try { clock.emit('error', value); } catch (error) { console.log(error.code, error.message); }
}
process.on('warning', (warning) => console.log(warning.name, warning.message));
for (let i = 0; i < 12; i++) clock.on('many', b);
const careful = new EventEmitter({ captureRejections: true });
careful.on('job', async () => { throw new Error('captured'); }).on('error', (error) => console.log(error.message));
careful.emit('job');
EventEmitter.once(clock, 'done').then(console.log);
EventEmitter.once(careful, 'never').catch((error) => console.log('once', error.message));
clock.emit('done', 1, 2);
(async () => { for await (const values of EventEmitter.on(clock, 'item', { close: ['end'] })) console.log(values); })();
setImmediate(() => ['item', 'item', 'end', 'item'].forEach((name, i) => clock.emit(name, i)));
