// Every form of import that QuickJS 2025-04-26 reads, and awaits at the top of a module.
import './exports.mjs'
import given, { twice, from, aName as named } from './exports.mjs';
import * as all from './exports.mjs'
export * from './exports.mjs'
export * as again from './exports.mjs'
export { later } from './exports.mjs'
export default function main() {}
console.log(given, twice(2), from, named, await all.later(), typeof import.meta.url)
for await (const n of [1, Promise.resolve(2)]) console.log(n)
import('./exports.mjs').then((module) => console.log(module.one))
