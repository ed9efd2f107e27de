// What the benchmarks share: running programs, taking medians, and printing rows with their goals.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { loadavg, tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const [build, word = ''] = process.argv.slice(2);
export const looplab = path.join(build, 'looplab');
export const program = (name) => path.join(build, 'tests/bench', `bench_${name}`);
export const script = (name) => path.join(import.meta.dirname, 'scripts', `${name}.js`);
export const isChosen = (name) => name.toLowerCase().includes(word.toLowerCase());

export const folder = mkdtempSync(path.join(tmpdir(), 'looplab-bench-'));
process.on('exit', () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
process.on('SIGINT', () => process.exit(130));

export function saved(name, text) {
  writeFileSync(path.join(folder, name), text);
  return path.join(folder, name);
}

// Throws if the program fails.
export const output = (file, ...args) => execFileSync(file, args,
  { cwd: folder, encoding: 'utf8', maxBuffer: Infinity, stdio: ['ignore', 'pipe', 'pipe'] });

// Milliseconds from starting a program to its exit.
export function timed(file, ...args) {
  const start = performance.now();
  output(file, ...args);
  return performance.now() - start;
}

// Returns the first true result of `look`.
export async function until(look, pause = 1) {
  for (const end = performance.now() + 60_000; performance.now() < end; await sleep(pause)) {
    const result = await look();
    if (result) return result;
  }
  throw new Error(`after a minute, still not true: ${look}`);
}

// The runs take turns, so that a change in the machine's speed falls on them all.
export async function medians(rounds, runs) {
  const samples = runs.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, run] of runs.entries()) {
      const sample = await run();
      if (!Number.isFinite(Number.parseFloat(sample))) throw new Error(`not a figure: ${sample}`);
      samples[index].push(Number.parseFloat(sample));
    }
  }
  return samples.map((list) => list.sort((a, b) => a - b)[rounds >> 1]);
}

export const figure = (value) => value.toLocaleString('en-US', { maximumSignificantDigits: 3 });

// Prints a heading, and returns what prints a row under it. A missed goal makes the exit status 1.
export function table(widths, ...heading) {
  const print = (cells) => console.log(cells.map((cell, i) => `${cell}  `.padEnd(widths[i])).join('').trimEnd());
  console.log();
  print(heading);
  return (cells, holds) => {
    print(holds === undefined ? cells : [...cells, holds ? 'holds' : 'MISSED']);
    if (holds === false) process.exitCode = 1;
  };
}

console.log(`Load average at the start: ${loadavg()[0].toFixed(1)}. Other work on the machine distorts the figures.`);
