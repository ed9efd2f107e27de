// Makes the console print as the model's does, which is as Node's. The text is made here, at the
// time of the call, since the values may have changed before looplab could ask about them.
function replaceConsole() {
  const MOST_LINES_A_SECOND = 20000;
  const MOST_CHARACTERS = 1 << 20;
  const { log: output, warn: warning, error: failure } = console;
  const now = performance.now.bind(performance);
  const counts = new Map();
  const starts = new Map();
  let indent = '';
  let second = 0;
  let lines = 0;

  // Only the debugger can see into a promise, so those go along, and fill the marks in the text.
  function print(level, makeText) {
    if (now() - second > 1000) [second, lines] = [now(), 0];
    if (++lines > MOST_LINES_A_SECOND) {
      if (lines === MOST_LINES_A_SECOND + 1) warning(`(over ${MOST_LINES_A_SECOND} lines in a second: some are left out)`);
      return;
    }
    const promises = [];
    let text = makeText(promises);
    if (text.length > MOST_CHARACTERS) text = `${text.slice(0, MOST_CHARACTERS)}... ${text.length - MOST_CHARACTERS} more characters`;
    level(indent + text.replaceAll('\n', `\n${indent}`), ...promises);
  }

  const printer = (level) => (...args) => print(level, (promises) => format(args, promises));
  const say = printer(output);
  const warn = (text) => print(warning, () => `Warning: ${text}`);

  function group(...args) {
    if (args.length) say(...args);
    indent += '  ';
  }

  function elapsed(label, caller, args) {
    if (!starts.has(label)) return warn(`No such label '${label}' for console.${caller}()`);
    const ms = now() - starts.get(label);
    say('%s: %s', label, ms < 1000 ? `${Number(ms.toFixed(3))}ms` : `${(ms / 1000).toFixed(3)}s`, ...args);
  }

  const methods = {
    log: say, info: say, debug: say, dirxml: say, warn: printer(warning), error: printer(failure),
    group, groupCollapsed: group,
    groupEnd() { indent = indent.slice(2); },
    dir: (value, options) => print(output, (promises) => inspect(value, promises, options?.depth === null ? Infinity : options?.depth)),
    table: (data, columns) => print(output, (promises) => (data && typeof data === 'object' ? table(data, columns, promises) : format([data], promises))),
    trace: (...args) => print(warning, (promises) => `Trace${args.length ? ': ' : ''}${format(args, promises)}${ownFrames(new Error().stack.slice('Error'.length))}`),
    assert(holds, ...args) {
      if (holds) return;
      const separator = typeof args[0] === 'string' ? ': ' : ' ';
      print(failure, (promises) => `Assertion failed${args.length ? separator : ''}${format(args, promises)}`);
    },
    count(label = 'default') {
      counts.set(`${label}`, (counts.get(`${label}`) ?? 0) + 1);
      say('%s: %d', `${label}`, counts.get(`${label}`));
    },
    countReset(label = 'default') {
      if (!counts.delete(`${label}`)) warn(`Count for '${label}' does not exist`);
    },
    time(label = 'default') {
      if (starts.has(`${label}`)) warn(`Label '${label}' already exists for console.time()`);
      else starts.set(`${label}`, now());
    },
    timeLog(label = 'default', ...args) { elapsed(`${label}`, 'timeLog', args); },
    timeEnd(label = 'default') {
      elapsed(`${label}`, 'timeEnd', []);
      starts.delete(`${label}`);
    },
  };
  Object.assign(console, methods);
}
