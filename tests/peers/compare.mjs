// Runs random programs in looplab and in a real engine, and compares the order of what they log.
//
//   node compare.mjs [--vocabulary web] [--from SEED] [--count N] [--keep FOLDER] LOOPLAB
//   node compare.mjs [--vocabulary web] --print SEED
//
// Where the two differ, the real engine runs the program several times more. If it disagrees with
// itself, the program races, and is counted apart. Exits with 1 if any other program differs.
import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';

const RERUNS = 8;

const { values: options, positionals: [looplab] } = parseArgs({
  allowPositionals: true,
  options: {
    vocabulary: { type: 'string', default: 'web' },
    from: { type: 'string', default: '1' },
    count: { type: 'string', default: '2000' },
    keep: { type: 'string' },
    print: { type: 'string' },
  },
});
const { program, looplabOptions, openPeer } = await import(`./vocabulary/${options.vocabulary}.mjs`);
if (options.print || !looplab) {
  console.log(options.print ? program(Number(options.print)) : 'usage: node compare.mjs [OPTIONS] LOOPLAB');
  process.exit(options.print ? 0 : 2);
}

function runLooplab(source) {
  const input = [...source.matchAll(/^\/\/ @(click|key) (\S+) (\d+)$/gm)]
    .flatMap(([, kind, target, at]) => ['--at', `${at}ms:${kind}=${target}`]);
  const result = spawnSync(looplab, ['run', ...looplabOptions, ...input, '-'], { input: source, encoding: 'utf8' });
  if (result.error) throw result.error;
  return result.stdout + (result.signal ? `killed by ${result.signal}\n` : '');
}

function keep(seed, files) {
  mkdirSync(options.keep, { recursive: true });
  for (const [extension, text] of Object.entries(files)) {
    writeFileSync(path.join(options.keep, `${seed}.${extension}`), text);
  }
}

async function judge(peer, seed) {
  const source = program(seed);
  const ours = runLooplab(source);
  const lineCount = ours.split('\n').length - 1;
  const theirs = await peer.run(source, lineCount, false);
  if (theirs === ours) return 'same';
  for (let rerun = 0; rerun < RERUNS; rerun++) {
    if ((await peer.run(source, lineCount, rerun === 0)) !== theirs) return 'racing';
  }
  console.log(`seed ${seed} differs`);
  if (options.keep) keep(seed, { js: source, out: theirs, looplab: ours });
  return 'different';
}

const peer = await openPeer();
const tally = { same: 0, racing: 0, different: 0 };
try {
  for (let done = 0; done < Number(options.count); done++) tally[await judge(peer, Number(options.from) + done)]++;
} finally {
  await peer.close();
}
console.log(`${peer.name}: ${tally.same} the same, ${tally.racing} racing, ${tally.different} different`);
process.exitCode = tally.different ? 1 : 0;
