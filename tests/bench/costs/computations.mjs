// Computations as lessons write them. Each is a function that prepares its input, and returns the
// work to be timed. They are run from their text, after `helpers`.
export const helpers = `
let seed = 1;
const random = () => (seed = seed * 16807 % 2147483647) / 2147483647;
const range = (n) => Array.from({ length: n }, (_, i) => i);
const rows = (n) => range(n).map((id) => ({ id, name: 'user' + (random() * 1e6 | 0), score: random() }));
const prose = (n) => range(n).map(() => 'Word' + (random() * 5000 | 0).toString(36)).join(' ');
`;

export const fitted = {
  'count': () => () => { let n = 0; for (let i = 0; i < 6e6; i++) n += i & 3; return n; },
  'empty loop': () => () => { for (let i = 0; i < 5e7; i++); },
  'square roots': () => () => { let x = 0; for (let i = 0; i < 2e6; i++) x += Math.sqrt(i); return x; },
  'sines': () => () => { let x = 0; for (let i = 0; i < 5e5; i++) x += Math.sin(i) * Math.cos(i); return x; },
  'random numbers': () => () => { let x = 0; for (let i = 0; i < 1e6; i++) x += Math.random(); return x; },
  'recursion': () => { const f = (n) => n < 2 ? 1 : f(n - 1) + f(n - 2) + 1; return () => f(30); },
  'primes by division': () => () => {
    let found = 0;
    for (let n = 2; n < 8e4; n++) { let d = 2; while (d * d <= n && n % d) d++; if (d * d > n) found++; }
    return found;
  },
  'bubble sort': () => {
    const a = range(1800).map(random);
    return () => { for (let i = 0; i < a.length; i++) for (let j = 1; j < a.length - i; j++) if (a[j - 1] > a[j]) { const t = a[j]; a[j] = a[j - 1]; a[j - 1] = t; } };
  },
  'short-lived objects': () => () => {
    const latest = [];
    for (let i = 0; i < 1e6; i++) latest[i & 7] = { x: i, y: [i] };
    return latest;
  },
  'kept objects': () => () => { const all = []; for (let i = 0; i < 3e5; i++) all.push({ i, tags: [i] }); return all; },
  'map, filter, reduce': () => { const a = range(7e5); return () => a.map((x) => x * 2).filter((x) => x % 3).reduce((s, x) => s + x); },
  'forEach, often': () => { const a = rows(1000); return () => { let s = 0; for (let i = 0; i < 1500; i++) a.forEach((r) => { s += r.id & 1; }); }; },
  'copy arrays': () => () => { let a = []; for (let i = 0; i < 4000; i++) a = [...a, i]; return a; },
  'copy objects': () => () => { let o = {}; for (let i = 0; i < 700; i++) o = { ...o, ['k' + i]: i }; return o; },
  'object as dictionary': () => { const a = rows(6e4); return () => { const o = {}; for (const r of a) o[r.name] = r; return o; }; },
  'Map': () => () => { const m = new Map(); for (let i = 0; i < 3e5; i++) m.set(i % 5e4, (m.get(i % 5e4) ?? 0) + 1); },
  'indexOf in an array': () => { const a = range(5000); return () => { let n = 0; for (const x of a) n += a.indexOf(x); return n; }; },
  'unshift': () => () => { const a = []; for (let i = 0; i < 16000; i++) a.unshift(i); },
  'search a text': () => { const t = prose(5e4); return () => { let n = 0; for (let i = 0; i < 30; i++) n += t.indexOf('Word!' + i); return n; }; },
  'split and change case': () => { const t = prose(5e4); return () => { for (let i = 0; i < 6; i++) t.toUpperCase().split(' '); }; },
  'join': () => { const a = rows(5e4).map((r) => r.name); return () => { for (let i = 0; i < 10; i++) a.join(); }; },
  'build a string': () => () => { let s = ''; for (let i = 0; i < 2e5; i++) s += `<li>${i}</li>`; return s; },
  'test a pattern': () => { const a = rows(2e4), p = /^user\d*7$/; return () => { for (let i = 0; i < 8; i++) a.filter((r) => p.test(r.name)); }; },
  'Object.entries': () => { const a = rows(1e5); return () => { let n = 0; for (const r of a) n += Object.entries(r).length; return n; }; },
  'sort numbers': () => { const a = range(6e4).map(random); return () => a.sort((x, y) => x - y); },
  'sort words': () => { const a = prose(6e4).split(' '); return () => a.sort(); },
  'sort integers, typed': () => { const a = new Int32Array(3e5).map(() => random() * 1e9); return () => a.sort(); },
  'JSON there and back': () => { const a = rows(3e4); return () => JSON.parse(JSON.stringify(a)); },
  'clone a tree': () => { const tree = (d) => d ? { l: tree(d - 1), r: tree(d - 1) } : { v: 1 }, t = tree(14); return () => structuredClone(t); },
  'fib(30)': () => { const fib = (n) => n < 2 ? n : fib(n - 1) + fib(n - 2); return () => fib(30); },
  'sum to 5e6': () => () => { let sum = 0; for (let i = 0; i < 5e6; i++) sum += i; return sum; },
  'sort rows by score': () => { const a = rows(5e4); return () => a.sort((x, y) => x.score - y.score); },
  'default sort': () => { const a = rows(6e4).map((r) => r.name); return () => a.sort(); },
  'typed sort': () => { const a = new Float64Array(3e5).map(random); return () => a.sort(); },
  'dedupe with includes': () => { const a = range(8000); return () => { const seen = []; for (const x of a) if (!seen.includes(x)) seen.push(x); }; },
  'spread in reduce': () => { const a = rows(1000); return () => a.reduce((all, r) => ({ ...all, [r.name]: r }), {}); },
  'JSON.parse': () => { const t = JSON.stringify(rows(5e4)); return () => JSON.parse(t); },
  'structuredClone': () => { const a = rows(3e4); return () => structuredClone(a); },
  'sieve': () => () => {
    const out = new Uint8Array(2e6);
    for (let i = 2; i < out.length; i++) if (!out[i]) for (let j = i * i; j < out.length; j += i) out[j] = 1;
  },
  'multiply matrices': () => {
    const n = 140, a = range(n).map(() => range(n).map(random));
    return () => a.map((row) => row.map((_, j) => { let s = 0; for (let k = 0; k < n; k++) s += row[k] * a[k][j]; return s; }));
  },
  'Mandelbrot': () => () => {
    let total = 0;
    for (let y = -1; y < 1; y += 0.01) for (let x = -2; x < 1; x += 0.01) {
      for (let a = 0, b = 0, i = 0; i < 100 && a * a + b * b < 4; i++, total++) { const t = a * a - b * b + x; b = 2 * a * b + y; a = t; }
    }
    return total;
  },
  'edit distance': () => {
    const a = prose(120), b = prose(120);
    return () => {
      let last = range(b.length + 1);
      for (let i = 1; i <= a.length; i++) {
        const row = [i];
        for (let j = 1; j <= b.length; j++) row[j] = Math.min(row[j - 1] + 1, last[j] + 1, last[j - 1] + (a[i - 1] === b[j - 1] ? 0 : 1));
        last = row;
      }
    };
  },
  'count words': () => { const t = prose(1e5); return () => { const m = new Map(); for (const w of t.toLowerCase().split(/\s+/)) m.set(w, (m.get(w) ?? 0) + 1); }; },
  'filter by text': () => { const a = rows(2e4); return () => { for (let i = 0; i < 10; i++) a.filter((r) => r.name.toLowerCase().includes('r' + i)); }; },
  'find in a loop': () => { const a = rows(2000); return () => a.map((r) => a.find((o) => o.id === r.id)); },
  'hash a text': () => { const t = prose(2e5); return () => { let h = 0; for (let i = 0; i < t.length; i++) h = h * 31 + t.charCodeAt(i) | 0; return h; }; },
  'permutations': () => {
    const all = (a) => a.length < 2 ? [a] : a.flatMap((x, i) => all([...a.slice(0, i), ...a.slice(i + 1)]).map((p) => [x, ...p]));
    return () => all(range(8));
  },
  'escape HTML': () => { const t = '<p>a & b</p> and some text '.repeat(3e4); return () => t.replace(/[<>&]/g, (c) => `&#${c.charCodeAt(0)};`); },
  'unique with a Set': () => { const a = rows(1e5).map((r) => r.name); return () => [...new Set(a)]; },
  'generator': () => { function* up(n) { for (let i = 0; i < n; i++) yield i; } return () => { let s = 0; for (const x of up(8e5)) s += x; return s; }; },
  'estimate pi': () => () => { let hits = 0; for (let i = 0; i < 6e5; i++) if (Math.random() ** 2 + Math.random() ** 2 < 1) hits++; return hits; },
  'factorial, BigInt': () => () => { let f = 1n; for (let i = 1n; i < 8000n; i++) f *= i; return f; },
  'Collatz': () => () => { let best = 0; for (let i = 1; i < 2e4; i++) { let n = i, k = 0; while (n > 1) { n = n % 2 ? 3 * n + 1 : n / 2; k++; } best = Math.max(best, k); } },
  'group by key': () => { const a = rows(1e5); return () => a.reduce((groups, r) => { (groups[r.name.slice(0, 7)] ??= []).push(r); return groups; }, {}); },
  'invert pixels': () => { const p = new Uint8ClampedArray(4e6); return () => { for (let i = 0; i < p.length; i += 4) { p[i] = 255 - p[i]; p[i + 1] = 255 - p[i + 1]; p[i + 2] = 255 - p[i + 2]; } }; },
  'parse CSV': () => { const t = rows(4e4).map((r) => Object.values(r).join()).join('\n'); return () => t.split('\n').map((line) => line.split(',').map(Number)); },
  'quicksort by filter': () => { const a = range(3e4).map(random), sort = ([p, ...rest]) => p === undefined ? [] : [...sort(rest.filter((x) => x < p)), p, ...sort(rest.filter((x) => x >= p))]; return () => sort(a); },
  'sort by localeCompare': () => { const a = rows(1e4); return () => a.sort((x, y) => x.name.localeCompare(y.name)); },
  'format numbers': () => { const a = range(8e4).map(random); return () => a.map((x) => (x * 1000).toFixed(2).padStart(8)); },
  'tally by word': () => { const words = prose(2e5).split(' '); return () => { const seen = {}; for (const w of words) seen[w] = (seen[w] || 0) + 1; return seen; }; },
  'join two tables by key': () => {
    const users = rows(2e4), byName = Object.fromEntries(users.map((u) => [u.name, u]));
    return () => { let s = 0; for (let i = 0; i < 20; i++) for (const u of users) s += byName[u.name].id; return s; };
  },
  'memoize by a text key': () => () => {
    const memo = {};
    const paths = (w, h) => { const key = `${w},${h}`; return key in memo ? memo[key] : (memo[key] = w && h ? paths(w - 1, h) + paths(w, h - 1) : 1); };
    return paths(220, 220);
  },
  'for...in': () => { const a = rows(2e5); return () => { let n = 0; for (const r of a) for (const key in r) if (r[key]) n++; return n; }; },
  'deep copy by recursion': () => {
    const copy = (v) => Array.isArray(v) ? v.map(copy) : v && typeof v === 'object' ? Object.fromEntries(Object.entries(v).map(([k, x]) => [k, copy(x)])) : v;
    const a = rows(3e4).map((r) => ({ ...r, tags: [1, 2], home: { city: r.name } }));
    return () => copy(a);
  },
  'update rows immutably': () => { let a = rows(5000); return () => { for (let i = 0; i < 60; i++) a = a.map((r) => ({ ...r, done: r.id === i })); }; },
  'Object.assign': () => { const a = rows(2e5); return () => a.map((r) => Object.assign({}, r, { seen: true })); },
  'particles': () => {
    class Dot { x = random(); y = random(); dx = random(); dy = random(); move(t) { this.dy += 9.8 * t; this.x += this.dx * t; this.y += this.dy * t; if (this.y > 1) this.dy *= -0.9; } }
    const all = range(2000).map(() => new Dot());
    return () => { for (let i = 0; i < 800; i++) for (const dot of all) dot.move(0.016); };
  },
  'gravity': () => {
    const all = range(200).map(() => ({ x: random(), y: random(), vx: 0, vy: 0, m: random() }));
    return () => {
      for (let t = 0; t < 25; t++) for (const a of all) for (const b of all) {
        const dx = b.x - a.x, dy = b.y - a.y, d = dx * dx + dy * dy + 0.01, f = b.m / (d * Math.sqrt(d));
        a.vx += f * dx; a.vy += f * dy;
      }
    };
  },
  'blur an image': () => {
    const w = 800, from = new Uint8ClampedArray(w * w).map(() => random() * 255), to = new Uint8ClampedArray(w * w);
    return () => {
      for (let pass = 0; pass < 2; pass++) for (let y = 1; y < w - 1; y++) for (let x = 1; x < w - 1; x++) {
        const i = y * w + x;
        to[i] = (from[i - w - 1] + from[i - w] + from[i - w + 1] + from[i - 1] + from[i] + from[i + 1] + from[i + w - 1] + from[i + w] + from[i + w + 1]) / 9;
      }
    };
  },
  'game of life': () => {
    let grid = range(100).map(() => range(100).map(() => +(random() < 0.3)));
    const around = (x, y) => { let n = 0; for (const i of [-1, 0, 1]) for (const j of [-1, 0, 1]) if (i || j) n += grid[y + i]?.[x + j] ?? 0; return n; };
    return () => { for (let t = 0; t < 10; t++) grid = grid.map((row, y) => row.map((cell, x) => { const n = around(x, y); return +(n === 3 || (cell && n === 2)); })); };
  },
  'eight queens, and one': () => () => {
    const place = (done) => done.length === 9 ? 1 : range(9).filter((c) => done.every((d, r) => d !== c && Math.abs(d - c) !== done.length - r)).reduce((n, c) => n + place([...done, c]), 0);
    return place([]);
  },
  'merge sort': () => {
    const a = range(6e4).map(random);
    const merge = (l, r) => { const out = []; let i = 0, j = 0; while (i < l.length && j < r.length) out.push(l[i] < r[j] ? l[i++] : r[j++]); return out.concat(l.slice(i), r.slice(j)); };
    const sort = (a) => a.length < 2 ? a : merge(sort(a.slice(0, a.length >> 1)), sort(a.slice(a.length >> 1)));
    return () => sort(a);
  },
  'shuffle': () => { const a = range(7e5); return () => { for (let i = a.length - 1; i > 0; i--) { const j = Math.floor(Math.random() * (i + 1)); [a[i], a[j]] = [a[j], a[i]]; } }; },
  'binary search tree': () => () => {
    const insert = (t, v) => { if (!t) return { v, l: null, r: null }; if (v < t.v) t.l = insert(t.l, v); else t.r = insert(t.r, v); return t; };
    let root = null;
    for (let i = 0; i < 6e4; i++) root = insert(root, random());
  },
  'flood a maze': () => () => {
    const seen = new Set(['0,0']), queue = [[0, 0]];
    while (queue.length) {
      const [x, y] = queue.shift();
      for (const [a, b] of [[x + 1, y], [x, y + 1], [x - 1, y]]) if (a >= 0 && a < 200 && b < 200 && !seen.has(`${a},${b}`)) { seen.add(`${a},${b}`); queue.push([a, b]); }
    }
  },
  'cache that forgets': () => () => { const m = new Map(); for (let i = 0; i < 2e5; i++) { const k = random() * 3000 | 0; m.delete(k); m.set(k, i); if (m.size > 1000) m.delete(m.keys().next().value); } },
  'large Map of objects': () => { const a = rows(2e5); return () => new Map(a.map((r) => [r.name, r])); },
  'push a million': () => () => { const a = []; for (let i = 0; i < 2e6; i++) a.push(i * 2); return a; },
  'Array.from': () => () => Array.from({ length: 5e5 }, () => Math.random()),
  'concat in a loop': () => () => { let a = []; for (let i = 0; i < 8000; i++) a = a.concat([i]); return a; },
  'closures': () => () => { const adder = (n) => (x) => x + n, all = []; for (let i = 0; i < 3e5; i++) all.push(adder(i)); return all.reduce((x, f) => f(x), 0); },
  'palindromes': () => () => { let n = 0; for (let i = 0; i < 1e5; i++) { const s = String(i); if (s === s.split('').reverse().join('')) n++; } return n; },
  'anagrams': () => { const words = prose(5e4).split(' '); return () => new Set(words.map((w) => [...w].sort().join(''))); },
  'Caesar cipher': () => { const t = prose(1e5); return () => { let out = ''; for (const c of t) out += String.fromCharCode(c.charCodeAt(0) + 3); return out; }; },
  'random identifiers': () => () => range(8e4).map(() => Math.random().toString(36).slice(2, 10)),
  'slugs': () => { const a = range(2e4).map(() => ` ${prose(5)}! `); return () => a.map((t) => t.trim().toLowerCase().replace(/[^\w ]/g, '').replace(/ +/g, '-')); },
  'parse a log': () => {
    const t = rows(3e4).map((r) => `10.0.${r.id % 255}.1 GET /users/${r.name} 200 ${r.id}ms`).join('\n');
    return () => [...t.matchAll(/^(\S+) (\w+) (\S+) (\d+) (\d+)ms$/gm)].map((m) => ({ path: m[3], ms: +m[5] }));
  },
  'backtracking pattern': () => () => /^(a+)+$/.test(`${'a'.repeat(21)}!`),
  'pattern over a long text': () => { const t = prose(1e5); return () => { for (let i = 0; i < 10; i++) t.match(/\b\w+z\b/g); }; },
  'dates': () => () => range(2e4).map((i) => new Date(1.7e12 + i * 1e7).toISOString()).sort((a, b) => new Date(b) - new Date(a)),
  'sort what is sorted': () => { const a = rows(1e5); return () => { for (let i = 0; i < 5; i++) a.sort((x, y) => x.id - y.id); }; },
  'stringify many small': () => { const a = rows(6e4); return () => a.map((r) => JSON.stringify(r)); },
  'throw and catch': () => () => { let n = 0; for (let i = 0; i < 1e4; i++) try { throw new Error(`no ${i}`); } catch { n++; } return n; },
  'Proxy': () => { const state = new Proxy({ n: 0 }, { get: (o, k) => Reflect.get(o, k), set: (o, k, v) => Reflect.set(o, k, v) }); return () => { for (let i = 0; i < 2e5; i++) state.n++; }; },
  'checksum': () => { const bytes = new Uint8Array(4e5).map(() => random() * 255); return () => { let c = -1; for (const b of bytes) { c ^= b; for (let k = 0; k < 8; k++) c = c >>> 1 ^ 0xedb88320 & -(c & 1); } return c; }; },
  'parse numbers': () => { const a = range(2e5).map(() => String(random() * 1e4)); return () => a.reduce((s, t) => s + parseFloat(t) + parseInt(t), 0); },
  'local number format': () => () => range(2e4).map((i) => (i * 1234.5).toLocaleString()),
};

export const unfitted = {
  'towers of Hanoi': () => () => { const moves = []; const move = (n, from, to, via) => { if (n) { move(n - 1, from, via, to); moves.push(`${from}->${to}`); move(n - 1, via, to, from); } }; move(18, 'A', 'C', 'B'); return moves; },
  'is it prime': () => { const isPrime = (n) => { for (let d = 2; d <= Math.sqrt(n); d++) if (n % d === 0) return false; return n > 1; }; return () => range(2e5).filter(isPrime); },
  'knapsack': () => {
    const items = range(300).map(() => ({ weight: 1 + random() * 60 | 0, value: random() * 100 | 0 }));
    return () => { const best = new Array(1e4).fill(0); for (const { weight, value } of items) for (let w = best.length - 1; w >= weight; w--) best[w] = Math.max(best[w], best[w - weight] + value); return best; };
  },
  'insertion sort': () => { const a = range(4000).map(random); return () => { for (let i = 1; i < a.length; i++) { const x = a[i]; let j = i - 1; while (j >= 0 && a[j] > x) a[j + 1] = a[j--]; a[j + 1] = x; } }; },
  'nearest neighbours': () => { const a = range(900).map(() => ({ x: random(), y: random() })); return () => a.map((p) => Math.min(...a.filter((q) => q !== p).map((q) => Math.hypot(p.x - q.x, p.y - q.y)))); },
  'totals by month': () => {
    const orders = range(6e4).map((i) => ({ date: new Date(1.7e12 + i * 1e6), total: random() * 90 }));
    return () => { const sums = {}; for (const { date, total } of orders) { const month = `${date.getFullYear()}-${date.getMonth() + 1}`; sums[month] = (sums[month] ?? 0) + total; } return sums; };
  },
  'write a CSV file': () => { const a = rows(4e4); return () => a.map((r) => Object.values(r).map((v) => `"${String(v).replaceAll('"', '""')}"`).join(',')).join('\n'); },
  'a trie': () => { const words = rows(4e4).map((r) => r.name); return () => { const root = {}; for (const word of words) { let at = root; for (const c of word) at = at[c] ??= {}; at.end = true; } return root; }; },
  'fuzzy search': () => {
    const names = range(3e4).map(() => prose(3));
    const matches = (text, query) => { let at = 0; for (const c of text.toLowerCase()) if (c === query[at]) at++; return at >= query.length; };
    return () => ['wa', 'wab', 'wabc'].map((query) => names.filter((name) => matches(name, query)));
  },
  'proof of work': () => () => {
    const hash = (text) => { let h = 2166136261; for (let i = 0; i < text.length; i++) h = Math.imul(h ^ text.charCodeAt(i), 16777619); return (h >>> 0).toString(16).padStart(8, '0'); };
    let found = 0;
    for (let nonce = 0; nonce < 1e5; nonce++) if (hash('block 42:' + nonce).startsWith('000')) found++;
    return found;
  },
  'flatten a tree': () => { const tree = (d) => ({ id: d, children: d ? range(4).map(() => tree(d - 1)) : [] }), t = tree(8), flat = (n) => [n.id].concat(...n.children.map(flat)); return () => flat(t); },
  'compare deeply': () => {
    const same = (a, b) => a === b || (typeof a === 'object' && Object.keys(a).length === Object.keys(b).length && Object.keys(a).every((key) => same(a[key], b[key])));
    const a = rows(1e5), b = structuredClone(a);
    return () => same(a, b);
  },
  'shortest paths': () => {
    const n = 1500, edges = range(n).map(() => range(6).map(() => [random() * n | 0, random()]));
    return () => {
      const far = new Array(n).fill(Infinity), open = new Set(range(n));
      for (far[0] = 0; open.size;) {
        let best;
        for (const v of open) if (best === undefined || far[v] < far[best]) best = v;
        open.delete(best);
        for (const [to, length] of edges[best]) far[to] = Math.min(far[to], far[best] + length);
      }
    };
  },
  'grey pixels': () => { const p = new Uint8ClampedArray(8e6).fill(90); return () => { for (let i = 0; i < p.length; i += 4) p[i] = p[i + 1] = p[i + 2] = 0.3 * p[i] + 0.59 * p[i + 1] + 0.11 * p[i + 2]; }; },
  'moving average': () => { const a = range(6e4).map(random); return () => a.map((_, i) => a.slice(Math.max(0, i - 30), i + 1).reduce((s, x) => s + x, 0) / 31); },
  'Markdown by replace': () => {
    const t = range(1e4).map(() => `# ${prose(2)}\n**${prose(2)}** and [${prose(1)}](/a) ${prose(12)}`).join('\n\n');
    return () => t.replace(/^# (.*)$/gm, '<h1>$1</h1>').replace(/\*\*(.+?)\*\*/g, '<b>$1</b>').replace(/\[(.+?)\]\((.+?)\)/g, '<a href="$2">$1</a>');
  },
  'validate addresses': () => { const a = rows(1e5).map((r) => `${r.name}@mail${r.id % 9}.example.org`); return () => a.filter((text) => /^[^\s@]+@[^\s@]+\.[a-z]{2,}$/i.test(text)); },
  'sort by two keys': () => { const a = rows(4e4).map((r) => ({ ...r, team: r.id % 20 })); return () => [...a].sort((x, y) => x.team - y.team || (x.name < y.name ? -1 : 1)); },
  'emit events': () => {
    class Bus { handlers = new Map(); on(type, f) { this.handlers.set(type, [...this.handlers.get(type) ?? [], f]); } emit(type, ...args) { this.handlers.get(type)?.forEach((f) => f(...args)); } }
    const bus = new Bus();
    let n = 0;
    range(5).forEach(() => bus.on('tick', (by) => { n += by; }));
    return () => { for (let i = 0; i < 2e5; i++) bus.emit('tick', 1); return n; };
  },
  'large Fibonacci number': () => () => { let [a, b] = [0n, 1n]; for (let i = 0; i < 5e4; i++) [a, b] = [b, a + b]; return String(a).length; },
  'lengths of runs': () => { const t = range(5e5).map(() => 'aab'[random() * 3 | 0]).join(''); return () => { let out = '', n = 1; for (let i = 0; i < t.length; i++) if (t[i] === t[i + 1]) n++; else { out += n + t[i]; n = 1; } return out; }; },
};
