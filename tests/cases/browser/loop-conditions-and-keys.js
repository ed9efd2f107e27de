// looplab adds to the conditions of loops and to computed keys. None of it may show.
const reads = [];
const list = { get length() { reads.push('length'); return 2; } };
for (let i = 0; i < list.length; i++) reads.push(i);
console.log(reads.join());

let n = 3, big = 0n, text = '', bits = 1;
while (n--) text += n;
do big++; while (big <= 2n && text !== 1e6);
for (; bits << 1 < 64 >> 1 || /\)|;/.test(text); bits *= 2);
for (let k = 9; k / 3 >= 1 === true; k -= 3) text += `${k < 5}`;
while (n = n < 2 ? n + 1 : 0) text += '.';
if (n++ < 2e6 && (n ||= 7) != 1e7) text += n;
console.log(text, String(big), bits);

function* upTo() { for (let i = 0; i < (yield i); i++); }
const steps = upTo();
console.log(steps.next().value, steps.next(5).value, steps.next(0).done);

const traced = new Proxy([1, 2], { get: (array, name) => (reads.push(String(name)), array[name]) });
reads.length = 0;
outer: for (const row of [traced, 'ab', new Set([7])]) for (const item of row) if (item === 'a') continue outer; else reads.push(item)
if (reads) for (const [a, b] of [[1, 2]]) reads.push(a + b); else reads.push('never');
console.log(reads.join());

const counts = {};
const key = { toString() { reads.push('key'); return 'a'; } };
for (const word of ['a', 'b', 'a']) counts[word] = (counts[word] ?? 0) + 1;
let a = 1, b = 2
a++
[a, b] = [b + 1, a]
console.log(counts[key], counts[`${'b'}`], counts[n, 'b'], counts?.[text], a, b, reads.pop());
console.log(String((rows) => { while (rows.length > 1e6) delete counts[rows.pop()]; }));
