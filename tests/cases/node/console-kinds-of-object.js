// Each kind of object has its own way to print.
class Shape { static count = 1; }
class Circle extends Shape { radius = 2; get area() { return 12; } }
class Bag extends Map {}
class Row extends Array {}
console.log(Shape, Circle, new Circle(), class {}, new Bag([[{ a: 1 }, [2]]]), Row.from([1, 2]));
console.log(async function load() {}, function* walk() {}, async function* pull() {}, Math.max);
console.log(Object.assign(function tagged() {}, { extra: true }), (function f() {}).bind(null));
console.log(new Number(-0), new String('text'), new Boolean(false), Object(1n), Object(Symbol('s')));
console.log(new Date(0), new Date(NaN), /a+b/gi, Object.assign(/x/, { y: 1 }));
console.log(new Uint8Array([1, 2]), new Float64Array(0), new BigInt64Array(1), new ArrayBuffer(3));
console.log(new DataView(new ArrayBuffer(2)), new SharedArrayBuffer(1));
console.log(new WeakMap(), new WeakSet(), new WeakRef(Shape), new Map(), new Set());
console.log(Object.create(null), Object.assign(Object.create(null), { a: 1 }), Object.create({}));
console.log(Object.create(Object.create(null)), Object.setPrototypeOf([1], null), Circle.prototype);
console.log({ get a() { return 1; }, set b(v) {}, get c() { return 1; }, set c(v) {} });
console.log({ [Symbol('key')]: 1, 'a-b': 2, 3: 4, $: 5, ['__proto__']: 6 });
console.log({ [Symbol.toStringTag]: 'Own' }, new (class A { get [Symbol.toStringTag]() { return 'B'; } })());
console.log((function () { return arguments; })(1, 'two'), (function* () {})(), [][Symbol.iterator]());
console.log(Math, JSON, Object.assign([1], { more: 2 }), new Array(5), [, , 1, , ], new Array(2 ** 30));
console.log(new Proxy({ seen: 1 }, { get() { throw new Error('a trap ran'); } }), new Proxy([1], {}));
console.log(["it's", `"it's"`, `"it's" \``, 'a\nb\t\0\x7f\\', '\ud800', 'é😀']);
console.log({ a: { b: { c: new Map([[1, 2]]), d: [], e: [1], f: Shape, g: new Circle(), h: Object.create(null) } } });
const custom = Symbol.for('nodejs.util.inspect.custom');
console.log([{ [custom]: (depth) => `two\nlines ${depth}` }, { [custom]: () => ({ instead: 1 }) }]);
class Oops extends Error {}
const bare = (error) => Object.assign(error, { stack: '' });
console.log(bare(new Oops('mine')), bare(new Error('outer', { cause: bare(new Error('inner')) })));
console.log(bare(new AggregateError([1, 2], 'all')), bare(Object.assign(new Error('x'), { name: 'Odd' })));
console.log('%s %s %s %s %s', { a: { b: 1 } }, [1, [2]], { toString: () => 'mine' }, -0, Symbol('s'));
console.log('%s %d %d %i %f %j %o', new Date(0), '0x10', 5n, '12px', '1.5em', undefined, [1]);
