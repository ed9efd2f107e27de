// What DevTools' own parser makes of a trace.
import { readFileSync } from 'node:fs';
import { Extras, Handlers, Helpers, TraceModel } from '@paulirish/trace_engine';

// What the Performance panel records.
export const CATEGORIES = ['-*', 'devtools.timeline', 'v8.execute', 'v8', 'blink.user_timing', 'loading',
  ...['devtools.timeline', 'devtools.timeline.frame', 'devtools.timeline.stack', 'v8.cpu_profiler', 'devtools.screenshot']
    .map((name) => `disabled-by-default-${name}`)];

const SCHEDULERS = {
  TimerFire: 'TimerInstall',
  FireAnimationFrame: 'RequestAnimationFrame',
  FireIdleCallback: 'RequestIdleCallback',
  RunPostTaskCallback: 'SchedulePostTaskCallback',
};

export async function parse(file) {
  const model = TraceModel.Model.createWithAllHandlers();
  const json = JSON.parse(readFileSync(file, 'utf8'));
  if (json.traceEvents) {
    await model.parse(json.traceEvents);
  } else {
    const { traceEvents, metadata } = Helpers.SamplesIntegrator.SamplesIntegrator.createFakeTraceFromCpuProfile(json, 1);
    await model.parse(traceEvents, { metadata });
  }
  return model.parsedTrace().data;
}

const isUsers = (callFrame) => Number(callFrame.scriptId) > 0 && !callFrame.url?.startsWith('node:');
const labelOf = (callFrame) => `${callFrame.functionName || '(anonymous)'}:${callFrame.lineNumber + 1}`;

// The functions of the Bottom-up view, by their self time in milliseconds. looplab counts built-ins, Node's
// own code and nameless callbacks for their caller, so the view is not given those.
function bottomUp(events, { min, max }) {
  let namedUntil = 0;
  const calls = events.filter((event) => {
    if (event.name !== 'ProfileCall' || !isUsers(event.callFrame)) return false;
    if (event.callFrame.functionName) namedUntil = Math.max(namedUntil, event.ts + event.dur);
    return event.callFrame.functionName || event.ts >= namedUntil;
  });
  const textFilter = new Extras.TraceFilter.ExclusiveNameFilter([]);
  const root = new Extras.TraceTree.BottomUpRootNode(calls, { textFilter, filters: [], startTime: min, endTime: max });
  return [...root.children().values()].sort((a, b) => b.selfTime - a.selfTime)
    .map((node) => ({ function: labelOf(node.event.callFrame), ms: node.selfTime / 1000 }));
}

// The user's named functions on a sample's stack, innermost first; or else its nameless one.
function callsOf(node) {
  const frames = [];
  for (; node; node = node.parent) if (isUsers(node.callFrame)) frames.push(node.callFrame);
  const named = frames.filter((frame) => frame.functionName);
  return (named.length > 0 ? named : frames).map(labelOf);
}

// Between two samples with different stacks, each reader has to guess. By function, the milliseconds
// from the sample before each such change to the one after it: a few, unless the machine was busy.
function doubts({ profilesInProcess }) {
  const sums = {};
  for (const { parsedProfile: profile } of [...profilesInProcess.values()].flatMap((threads) => [...threads.values()])) {
    const { timestamps, gcNode } = profile;
    let before = [];
    for (let i = 0; i < profile.samples.length; i++) {
      const node = profile.nodeByIndex(i);
      const calls = node === gcNode ? before : callsOf(node);
      if (calls.join() === before.join()) continue;
      const gap = timestamps[i + 1] - timestamps[Math.max(i - 1, 0)];
      for (const label of new Set([...before, ...calls])) sums[label] = (sums[label] ?? 0) + gap;
      before = calls;
    }
  }
  return sums;
}

// Times are in microseconds, but for those of functions.
export async function devToolsCounts(file) {
  const data = await parse(file);
  const { threadsInTrace, ThreadType } = Handlers.Threads;
  const main = threadsInTrace(data)
    .filter((thread) => thread.type === ThreadType.CPU_PROFILE || (thread.type === ThreadType.MAIN_THREAD && thread.processIsOnMainFrame))
    .flatMap((thread) => thread.entries);
  const long = new Set(data.Warnings.perWarning.get('LONG_TASK'));
  const interactions = new Map();
  for (const { pid, interactionId, dur } of data.UserInteractions.interactionEvents) {
    interactions.set(`${pid} ${interactionId}`, Math.max(interactions.get(`${pid} ${interactionId}`) ?? 0, dur));
  }
  return {
    longTasks: main.filter((event) => long.has(event)).map((event) => event.dur),
    dropped: data.Frames.frames.filter((frame) => frame.dropped && frame.duration > 0).length,
    interactions: [...interactions.values()],
    measures: data.UserTimings.performanceMeasures.length,
    screenshots: data.Screenshots.screenshots?.length ?? 0,
    functions: bottomUp(main, data.Meta.traceBounds),
    doubts: doubts(data.Samples),
    links: main.filter((event) => SCHEDULERS[event.name]
      && data.Initiators.eventToInitiator.get(event)?.name === SCHEDULERS[event.name]).length,
  };
}
