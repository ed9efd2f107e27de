// Real Node: looplab's load beside autocannon's, and what its probe costs. It needs three idle cores.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { figure, folder, isChosen, looplab, medians, output, script, table } from './measure.mjs';

const autocannon = createRequire(new URL('../peers/', import.meta.url))('autocannon');
const ROUNDS = 5, SECONDS = 8;
const statsFile = path.join(folder, 'stats.json');
const plain = [process.execPath, script('server')];
const observed = (seconds, ...actions) => [looplab, 'run', '--node', '--engine', 'real', script('server'),
  '--for', `${seconds}s`, '--stats', statsFile, ...actions.flatMap((action) => ['--at', `0ms:${action}`])];
const stats = () => JSON.parse(readFileSync(statsFile));
const print = table([34, 56, 18], 'Real Node', 'Measured', 'Goal');
const nextLine = async (child) => Number((await once(child.stdout, 'data'))[0]);

async function withServer([file, ...args], use) {
  const child = spawn(file, args, { stdio: ['ignore', 'pipe', 'inherit'] });
  const ended = once(child, 'exit');
  try {
    return await use(`http://127.0.0.1:${await nextLine(child)}`, child, ended);
  } finally {
    child.kill();
    await ended;
  }
}

const ask = async (url) => Number(await (await fetch(url)).text());

// The CPU time is that of the server's main thread, in microseconds for each request.
const cannonade = (command, route) => withServer(command, async (address) => {
  await autocannon({ url: address + route, duration: 1 });
  const before = await ask(`${address}/cpu`);
  const { latency, requests, duration } = await autocannon({ url: address + route, duration: SECONDS });
  const cpu = (await ask(`${address}/cpu`) - before) / requests.total;
  return { p50: latency.p50, p99: latency.p99, throughput: requests.total / duration, cpu };
});

function ownLoad(route) {
  // A change of the load begins the row anew, so the first second only warms up.
  output(...observed(SECONDS + 1, `load=${route}`), '--at', '1s:clients=10');
  const [{ latency_ms: { p50, p99 }, per_second: throughput }] = stats().routes;
  return { p50, p99, throughput };
}

// For each run, the median of each of its figures.
async function inTurns(...runs) {
  const results = runs.map(() => []);
  await medians(ROUNDS, runs.map((run, index) => async () => results[index].push(await run())));
  const median = (list, key) => list.map((each) => each[key]).sort((a, b) => a - b)[ROUNDS >> 1];
  return results.map((list) => Object.fromEntries(Object.keys(list[0]).map((key) => [key, median(list, key)])));
}

const percent = (a, b) => `${a > b ? '+' : ''}${(100 * (a / b - 1)).toFixed(1)}%`;

// The fastest of several, as that is the least disturbed.
const millionsInAMs = await withServer(plain, async (address) => {
  const costs = [];
  while (costs.length < 9) {
    const before = await ask(`${address}/cpu`);
    await ask(`${address}/100`);
    costs.push(await ask(`${address}/cpu`) - before);
  }
  return 100e3 / Math.min(...costs);
});
const routeOf = (ms) => `/${ms * millionsInAMs}`;

if (isChosen('load')) {
  const [ours, theirs] = await inTurns(() => ownLoad(routeOf(5)), () => cannonade(observed(60), routeOf(5)));
  for (const key of ['p50', 'p99', 'throughput']) {
    print([`load, 5 ms route: ${key}`, `${figure(ours[key])}; autocannon ${figure(theirs[key])}`, 'within 10%'],
      Math.abs(ours[key] / theirs[key] - 1) <= 0.1);
  }
}

if (isChosen('saturation')) {
  const [ours, theirs] = await inTurns(() => ownLoad('/0'), () => cannonade(observed(60), '/0'));
  print(['saturation, trivial route', `${figure(ours.throughput)} a second; autocannon ${figure(theirs.throughput)}`, '90% of that'],
    ours.throughput >= 0.9 * theirs.throughput);
}

for (const [name, route, goal] of [['overhead, 1 ms route', routeOf(1), 3], ['overhead, trivial route', '/0', 10]]) {
  if (!isChosen(name)) continue;
  const [seen, unseen] = await inTurns(() => cannonade(observed(60), route), () => cannonade(plain, route));
  print([name, `${percent(seen.throughput, unseen.throughput)} of ${figure(unseen.throughput)} a second; its CPU time ${percent(seen.cpu, unseen.cpu)}`,
    `at most -${goal}%`], seen.throughput >= (1 - goal / 100) * unseen.throughput);
}

if (isChosen('loop delay')) {
  const theirs = await withServer(observed(60), async (address, child, ended) => {
    await ask(`${address}/stall`);
    return (await Promise.all([nextLine(child), ended]))[0];
  });
  const ours = stats().loop_delay_ms.max;
  print(['loop delay, longest', `${figure(ours)} ms; monitorEventLoopDelay ${figure(theirs)} ms`, 'within 10%'], Math.abs(ours / theirs - 1) <= 0.1);
}

if (isChosen('memory')) {
  const sizes = await withServer(observed(61, 'clients=2000', 'load=/0'), async (address, child, ended) => {
    const after = (seconds) => sleep(seconds * 1000).then(() => output('ps', '-o', 'rss=', '-p', `${child.pid}`) / 1024);
    return Promise.all([after(20), after(58), ended]);
  });
  const [{ requests, errors }] = stats().routes;
  print(['memory, 2,000 clients', `${figure(sizes[0])} MB at 20 s, ${figure(sizes[1])} MB at 58 s; ${errors} errors in ${figure(requests)}`, 'within 10%'],
    sizes[1] <= 1.1 * sizes[0] && errors === 0);
}
