// What each assertion accepts, and what it says when it fails.
const assert = require('node:assert');
const ring = () => { const a = { n: 1 }; a.self = a; return a; };
const thrower = () => { throw Object.assign(new TypeError('bad'), { code: 'E' }); };
const checks = [
  () => assert(1 > 2),
  () => assert.ok(false, 'my words'),
  () => assert.equal('1', 1),
  () => assert.equal(1, 2),
  () => assert.notEqual(null, undefined),
  () => assert.strictEqual(1, '1'),
  () => assert.strictEqual('a long string here', 'a long strong here'),
  () => assert.strictEqual({}, {}),
  () => assert.strictEqual(1, 2, 'my words'),
  () => assert.notStrictEqual(1, 1),
  () => assert.deepEqual({ a: [1] }, { a: ['1'] }),
  () => assert.deepEqual([1], [2]),
  () => assert.strict.deepEqual(['sync', 'tick', 'timer'], ['sync', 'timer', 'tick']),
  () => assert.deepStrictEqual({ a: 1, b: [1, 2] }, { a: 1, b: [1, 3], c: 4 }),
  () => assert.deepStrictEqual([...Array(12).keys(), 'x'], [...Array(12).keys(), 'y']),
  () => assert.deepStrictEqual([ring(), new Set([{}, 1]), new Map([[{}, 1]]), new Date(1), NaN],
    [ring(), new Set([1, {}]), new Map([[{}, 1]]), new Date(1), NaN]),
  () => assert.notDeepStrictEqual([1], [1]),
  () => assert.match('abc', /x/),
  () => assert.throws(thrower, { code: 'E', message: /ba/ }),
  () => assert.throws(thrower, RangeError),
  () => assert.throws(thrower, /good/),
  () => assert.throws(() => {}, TypeError),
  () => assert.doesNotThrow(thrower),
  () => assert.ifError(new Error('passed on')),
  () => assert.fail(),
];
for (const check of checks) {
  try { check(); console.log('passes'); } catch (error) {
    console.log(error instanceof assert.AssertionError, error.code, error.operator, error.message);
  }
}
assert.rejects(async () => thrower(), TypeError).then(() => console.log('rejected as expected'));
assert.rejects(Promise.resolve()).catch((error) => console.log(error.message));
