// Every form of export that QuickJS 2025-04-26 reads, for imports.mjs.
export const one = [1].map((n) => n)[0], two = 2
export function twice(n) { return 2 * n }
export async function later() { return await 3 }
export class Box {}
const hidden = 'default'
export { hidden as from, hidden as aName }
export default { hidden }
console.log('exports', twice(two))
