// Entries share a line up to 72 columns or so; short elements of a long array go in columns.
const range = (length, make) => Array.from({ length }, (_, i) => make(i));
console.log(range(7, (i) => i), range(30, (i) => i * 37), range(120, (i) => i));
console.log(range(27, (i) => 'abcdefgh'.slice(0, i % 8)), range(8, (i) => ({ i })));
console.log(range(9, () => '日本語'), new Set(range(30, (i) => i)), new Uint16Array(101));
for (let width = 56; width < 64; width++) console.log({ key: 'x'.repeat(width), n: 1 });
console.log([`${'a long line '.repeat(5)}\n`.repeat(3)], { text: 'y'.repeat(10003) }.text.length);
console.log({ a: { b: { c: {} } }, list: [[1, 2, [3]], { deep: { deeper: [1] } }] });
const parent = { children: [] };
parent.children.push({ parent }, parent.children);
console.log(parent);
const nested = { one: { two: { three: { four: { five: [1, 2] } } } }, b: 1234567.12345, a: 'x' };
for (const options of [{ depth: null }, { depth: 0 }, { compact: false }, { compact: 1, depth: 9 },
  { compact: true, depth: 9, breakLength: 30 }, { sorted: true, numericSeparator: true },
  { colors: true }, { breakLength: Infinity, depth: 9 }]) console.dir(nested, options);
console.dir([[1, 2, 3], 'abcdef'], { maxArrayLength: 2, maxStringLength: 3 });
console.dir({ get a() { return 1; }, get b() { return {}; } }, { getters: true });
