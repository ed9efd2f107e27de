// What DevTools' own parser makes of a trace.
import { readFileSync } from 'node:fs';
import { Extras, Handlers, TraceModel } from '@paulirish/trace_engine';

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
  await model.parse(JSON.parse(readFileSync(file, 'utf8')).traceEvents);
  return model.parsedTrace().data;
}

// The functions of the Bottom-up view, by their self time in milliseconds. looplab counts built-ins and
// nameless callbacks for their caller, so the view is not given those.
function bottomUp(events, { min, max }) {
  let namedUntil = 0;
  const calls = events.filter((event) => {
    if (event.name !== 'ProfileCall' || !(Number(event.callFrame.scriptId) > 0)) return false;
    if (event.callFrame.functionName) namedUntil = Math.max(namedUntil, event.ts + event.dur);
    return event.callFrame.functionName || event.ts >= namedUntil;
  });
  const textFilter = new Extras.TraceFilter.ExclusiveNameFilter([]);
  const root = new Extras.TraceTree.BottomUpRootNode(calls, { textFilter, filters: [], startTime: min, endTime: max });
  return [...root.children().values()].sort((a, b) => b.selfTime - a.selfTime)
    .map((node) => ({ function: node.event.callFrame.functionName || '(anonymous)', ms: node.selfTime / 1000 }));
}

// For how many milliseconds a busy machine kept the profiler from sampling a running script.
function unsampled({ profilesInProcess }) {
  let sum = 0;
  for (const { parsedProfile: profile } of [...profilesInProcess.values()].flatMap((threads) => [...threads.values()])) {
    const runsScript = (index) => !/^\((program|idle)\)$/.test(profile.nodeByIndex(index)?.functionName ?? '(idle)');
    for (let i = 0; i + 1 < profile.samples.length; i++) {
      const gap = profile.timestamps[i + 1] - profile.timestamps[i];
      if (gap > 2 && (runsScript(i) || runsScript(i + 1))) sum += gap;
    }
  }
  return sum;
}

export async function devToolsCounts(file) {
  const data = await parse(file);
  const { threadsInTrace, ThreadType } = Handlers.Threads;
  const main = threadsInTrace(data)
    .filter((thread) => thread.type === ThreadType.MAIN_THREAD && thread.processIsOnMainFrame)
    .flatMap((thread) => thread.entries);
  const long = new Set(data.Warnings.perWarning.get('LONG_TASK'));
  return {
    longTasks: main.filter((event) => long.has(event)).length,
    dropped: data.Frames.frames.filter((frame) => frame.dropped && frame.duration > 0).length,
    interactions: new Set(data.UserInteractions.interactionEvents.map((event) => event.interactionId)).size,
    measures: data.UserTimings.performanceMeasures.length,
    screenshots: data.Screenshots.screenshots?.length ?? 0,
    functions: bottomUp(main, data.Meta.traceBounds),
    unsampled: unsampled(data.Samples),
    links: main.filter((event) => SCHEDULERS[event.name]
      && data.Initiators.eventToInitiator.get(event)?.name === SCHEDULERS[event.name]).length,
  };
}
