// The first line of a stack is written when it is first read.
const title = (error) => error.stack.slice(0, error.stack.indexOf('\n'));

class ValidationError extends Error {
  constructor(message) {
    super(message);
    this.name = 'ValidationError';
  }
}
console.log(title(new ValidationError('no name')));

class Captured extends Error {
  constructor(message) {
    super(message);
    Error.captureStackTrace(this, Captured);
    this.name = 'Captured';
  }
}
console.log(title(new Captured('again')));

class Computed extends Error {
  code = 7;
  get name() { console.log('name is read'); return `E${this.code}`; }
  get message() { console.log('message is read'); return `code ${this.code}`; }
}
const computed = new Computed();
console.log('made');
console.log(title(computed), title(computed));

const changed = new Error('first');
changed.message = 'second';
console.log(title(changed));
changed.name = 'Late';
console.log(title(changed));

changed.stack = 'mine';
console.log(changed.stack, Object.keys(changed).join());
console.log(title(Object.freeze(new RangeError('frozen'))));
console.log(title(structuredClone(new ValidationError('cloned'))));

const plain = { message: 'plain' };
Error.captureStackTrace(plain);
plain.name = 'Object';
console.log(title(plain));
