#!/usr/bin/env node
// Syntax that could mislead whatever puts probes into a source. Each part logs what it has made, so
// a probe in the wrong place changes the output, and the run is then not followed.
'use strict'
const log = (...values) => console.log(...values)
let a = 6, b = 3, g = 2, async = 1, of = [1], get = 4, set = 5

// Division and regular expressions
log(a / b / g, a /b/ g, /[/}]\/(?<x>=>)/.source, (a) / 2, [a][0] / 2, a++ / 2)
if (a) /x{1}/.test('x') && log('after a condition')
function named() {} /y/.test('y') && log('after a declaration')
a /= 7; a **= 2; a ??= 1; a ||= 2; a &&= 3; a >>>= 0; a ^= 1; a %= 5
log(a, a !== b, a != b, !a == !b, a <= b, a >= b, a - -b, a+++b, a ?.5:1, 1..toFixed(), 1e+3, 0xe+1)

// Lines without semicolons
a
++b
const twice = x => x * 2
;[1, 2].map(twice).forEach(x => log(x))
function early() {
  return
  log('never')
}
log(early(), b)
do a++; while (a < 9) log(a)

// Templates, comments and strings that hold code
log(`${`${{ a: '}' }.a}`} ${(() => { return `\`${a}` })()} \${ // no comment`) /* { */
log('it\'s { function', "// \\", String.raw`\u${1}`)

// Bodies without braces, labels and jumps
outer: for (const i of [0, 1, 2]) for (let j = 0; ; j++) if (j > i) continue outer; else if (i > 1) break outer; else log(i, j)
block: { if (a) break block; log('never') }
for (var k in { key: 1 }) log(k)
for (const x of of) log(x)
while (a-- > 7);
switch (a) { case b ? 1 : 2: log('no'); default: case 0: { log('falls') } case -1: log('through') }
try { throw new Error('caught') } catch ({ message }) { log(message) } finally { log('finally') }
try { null.x } catch { log('no binding') }

// Functions of every kind, and what they know of themselves
const arrows = [x => y => x + y, async x => x, (x = log('default'), { y = twice(2) } = {}) => ({ x, y })]
log(arrows[0](1)(2), arrows[2](), a ? x => 1 : y => 2, async, twice.name, String(twice))
log((function () { 'use strict'; return [this, arguments.length] })(...[1, 2], ), (0, () => (1, 2))())
const object = { get, set, async, get one() { return 1 }, set one(v) { log(v) }, async *[Symbol.asyncIterator]() {}, 'a b'() { return 2 }, 3: 3, if: 4, ...{ z: twice(1) }, function: () => 5 }
object.one = object['a b']() + object.if + object.function() + object?.none?.(1)
class Base { constructor() { this.target = new.target.name } static async = 1; static get = twice(2) }
class Child extends (Base) {
  #secret = twice(21)
  field
  static { log('static', Base.get) }
  arrow = () => this.#secret
  constructor(x = twice(1)) { super(); log(x, #secret in this) }
  *items() { const got = yield; yield* [got, yield 1]; return [yield, yield] }
  static async#hidden() {}
}
const child = new Child
log(child.target, child.arrow(), [...child.items()].length, (class {}).name, eval('twice(4)'))

// Awaits inside expressions
async function* numbers() { yield await 1; yield 2 }
(async () => {
  log(await 1 + await 2, -await 3, (await twice)(2), await await [4][0], 8/await 2, `${await 5}`)
  for await (const n of numbers()) log(n)
  const { value = await 6 } = {}
  await
    log(value)
  try { await Promise.reject(7) } catch (error) { log(error) }
})()
const tiếngViệt = 'đúng'
log(tiếngViệt) // and no newline after this comment