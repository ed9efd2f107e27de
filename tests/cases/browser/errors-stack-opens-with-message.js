// An error's stack opens with its name and message, and its first frame is where it was made.
// @chromium-only
class Fault extends TypeError {}
function make(Kind) { return new Kind('fault'); }
for (const Kind of [Error, RangeError]) {
  const [title, frame] = make(Kind).stack.split('\n');
  console.log(title, frame.includes('make'));
}
const fault = make(Fault);
console.log(fault instanceof Fault, fault instanceof Error, Error('called').constructor === Error);
try { null.x; } catch (error) { console.log(error.constructor === TypeError, Object.getPrototypeOf(TypeError) === Error); }
const holder = { name: 'Own', message: 'text' };
(function capture() { Error.captureStackTrace(holder); })();
console.log(holder.stack.split('\n')[0], holder.stack.split('\n')[1].includes('capture'), JSON.parse.name, JSON.stringify.length);
