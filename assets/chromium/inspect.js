// Values as text, by the rules of Node's util.inspect and util.format, which a browser lacks.
const PROMISE_MARK = '\uFFFC';
const LINE_WIDTH = 80;
const MOST_ITEMS = 100;

const plural = (count, noun) => `${count} ${noun}${count === 1 ? '' : 's'}`;
const ownFrames = (stack) => stack.replace(/\n +at .*looplab:probe.*/g, '').replaceAll(`${location.origin}/`, '');

function quote(text) {
  const mark = ["'", '"', '`'].find((each) => !text.includes(each) && !(each === '`' && text.includes('${'))) ?? "'";
  const names = { '\n': '\\n', '\t': '\\t', '\r': '\\r', '\b': '\\b', '\f': '\\f', '\\': '\\\\' };
  const escaped = text.replace(/[\0-\x1f\x7f-\x9f\\]/g,
    (c) => names[c] ?? `\\x${c.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`);
  return mark + escaped.replaceAll(mark, `\\${mark}`) + mark;
}

function primitive(value, indent = 0) {
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value !== 'string') return Object.is(value, -0) ? '-0' : String(value);
  if (value.length <= 16 || value.length <= LINE_WIDTH - indent - 4) return quote(value);
  return value.split(/(?<=\n)/).map(quote).join(` +\n${' '.repeat(indent + 2)}`);
}

function className(value) {
  for (let at = value; at; at = Object.getPrototypeOf(at)) {
    const made = Object.getOwnPropertyDescriptor(at, 'constructor')?.value;
    if (typeof made === 'function' && made.name && Object.prototype.isPrototypeOf.call(made.prototype ?? {}, value)) return made.name;
  }
  return Object.getPrototypeOf(value) ? 'Object' : null;
}

function functionLabel(value, name) {
  if (/^class\b/.test(Function.prototype.toString.call(value))) {
    const parent = Object.getPrototypeOf(value).name;
    return `[class ${value.name || '(anonymous)'}${parent ? ` extends ${parent}` : ''}]`;
  }
  return `[${name}${value.name ? `: ${value.name}` : ' (anonymous)'}]`;
}

function errorLabel(error, name, indent) {
  let text = ownFrames(String(error.stack || Error.prototype.toString.call(error)));
  if (error.name === 'Error' && name?.endsWith('Error')) text = text.replace(/^Error/, name);
  if (!text.includes('\n    at ')) text = `[${text}]`;
  return text.replaceAll('\n', `\n${' '.repeat(indent)}`);
}

function elementLabel(element) {
  const [, start, end] = /^(.*?>)(<\/[^<]*>)?$/s.exec(element.cloneNode(false).outerHTML);
  const inside = element.childElementCount > 0 || element.textContent.length > 40 ? '…' : element.textContent;
  return end ? start + inside + end : start;
}

function listItems(list, show) {
  const items = [];
  let index = 0;
  while (index < list.length && items.length < MOST_ITEMS) {
    if (index in list) {
      items.push(show(list[index++]));
    } else {
      const next = Number(Object.keys(list).find((key) => key > index) ?? list.length);
      items.push(`<${plural(next - index, 'empty item')}>`);
      index = next;
    }
  }
  if (index < list.length) items.push(`... ${plural(list.length - index, 'more item')}`);
  return items;
}

function collectionItems(collection, show) {
  const items = [];
  for (const item of collection) {
    if (items.length === MOST_ITEMS) return [...items, `... ${plural(collection.size - MOST_ITEMS, 'more item')}`];
    items.push(show(item));
  }
  return items;
}

// How a value begins: with a `label` that can stand alone, or a `prefix` before its brackets.
function outline(value, name, indent, promises) {
  const tag = value[Symbol.toStringTag];
  const prefix = (size = '') => (name === null ? `[Object${size}: null prototype] ` : `${name}${size} `) +
    (typeof tag === 'string' && tag && tag !== name ? `[${tag}] ` : '');
  if (Array.isArray(value) || (ArrayBuffer.isView(value) && !(value instanceof DataView))) {
    return { prefix: name === 'Array' ? '' : prefix(`(${value.length})`), isList: true, items: (show) => listItems(value, show) };
  }
  if (value instanceof Set) return { prefix: prefix(`(${value.size})`), items: (show) => collectionItems(value, show) };
  if (value instanceof Map) {
    return { prefix: prefix(`(${value.size})`), items: (show) => collectionItems(value, ([key, item]) => `${show(key)} => ${show(item)}`) };
  }
  if (value instanceof Promise) return { prefix: prefix(), items: () => [promises.push(value) && PROMISE_MARK] };
  if (value instanceof WeakMap || value instanceof WeakSet) return { prefix: prefix(), items: () => ['<items unknown>'] };
  if (typeof value === 'function') return { label: functionLabel(value, name) };
  if (value instanceof Error) return { label: errorLabel(value, name, indent) };
  if (value instanceof Date) return { label: Number.isNaN(value.getTime()) ? 'Invalid Date' : value.toISOString() };
  if (value instanceof RegExp) return { label: String(value) };
  if ([Number, String, Boolean, Symbol, BigInt].some((type) => value instanceof type)) {
    return { label: `[${name}: ${primitive(value.valueOf())}]`, isList: value instanceof String };
  }
  if (value instanceof Event) {
    const items = (show) => ['type', 'defaultPrevented', 'cancelable', 'timeStamp'].map((key) => `${key}: ${show(value[key])}`);
    return { prefix: prefix(), items, hidesKeys: true };
  }
  if (globalThis.Element && value instanceof Element) return { label: elementLabel(value), hidesKeys: true };
  return { prefix: prefix() === 'Object ' ? '' : prefix() };
}

function shownKeys(value, { isList, hidesKeys }) {
  if (hidesKeys || (isList && value.length > 10000)) return [];
  const keys = Reflect.ownKeys(value).filter((key) => Object.prototype.propertyIsEnumerable.call(value, key) &&
    !(isList && typeof key === 'string' && /^(0|[1-9]\d*)$/.test(key)));
  if (value instanceof Error) {
    const told = (key) => ['name', 'message', 'stack'].includes(key) && String(value.stack).includes(value[key]);
    return [...keys.filter((key) => !told(key)), ...['cause', 'errors'].filter((key) => Object.hasOwn(value, key) && !keys.includes(key))];
  }
  return keys;
}

function property(owner, key, show) {
  const { value, get, set, enumerable } = Object.getOwnPropertyDescriptor(owner, key);
  let name = typeof key === 'symbol' || /^[a-zA-Z_]\w*$/.test(key) ? String(key) : quote(key);
  if (!enumerable) name = `[${name}]`;
  return `${name}: ${get || set ? `[${[get && 'Getter', set && 'Setter'].filter(Boolean).join('/')}]` : show(value)}`;
}

// Short items of a long list stand in columns, about as wide as high.
function inColumns(entries, list, indent) {
  const items = entries.length > MOST_ITEMS ? entries.slice(0, -1) : entries;
  const widths = items.map((item) => item.length + 2);
  const total = widths.reduce((sum, width) => sum + width);
  const widest = Math.max(...widths);
  if (widest * 3 + indent >= LINE_WIDTH || (total / widest <= 5 && widest > 8)) return entries;
  const typical = Math.max(widest - 3 - Math.sqrt(widest - total / entries.length), 1);
  const count = Math.min(Math.round(Math.sqrt(2.5 * typical * items.length) / typical), Math.floor((LINE_WIDTH - indent) / widest), 12);
  if (count <= 1) return entries;
  const columns = Array.from({ length: count }, (_, column) => Math.max(...widths.filter((__, i) => i % count === column)));
  const isNumeric = entries.every((_, i) => typeof list[i] === 'number' || typeof list[i] === 'bigint');
  const rows = [];
  for (let first = 0; first < items.length; first += count) {
    const cells = items.slice(first, first + count).map((item, i) => `${item}, `[isNumeric ? 'padStart' : 'padEnd'](columns[i]));
    rows.push(cells.join('').trimEnd().slice(0, -1));
  }
  return [...rows, ...entries.slice(items.length)];
}

function inspect(root, promises, depthLimit = 2, width = LINE_WIDTH) {
  const ancestors = [];
  const cycles = new Map();
  let lastDepth = 0; // of the object that was opened last

  function showObject(value) {
    const depth = ancestors.length;
    const indent = 2 * depth;
    const name = className(value);
    const shape = outline(value, name, indent, promises);
    const keys = shownKeys(value, shape);
    if (shape.label && !keys.length) return shape.label;
    const [open, close] = shape.isList && !shape.label ? '[]' : '{}';
    const isEmpty = !keys.length && (!shape.items || (value.length ?? value.size) === 0);
    if (isEmpty) return `${shape.prefix}${open}${close}`;
    if (depth > depthLimit) return name === null ? '[Object: null prototype]' : `[${name}]`;

    ancestors.push(value);
    lastDepth = depth;
    const entries = [...shape.items?.(show) ?? [], ...keys.map((key) => property(value, key, show))];
    ancestors.pop();
    const start = `${cycles.has(value) ? `<ref *${cycles.get(value)}> ` : ''}${shape.label ? `${shape.label} ` : shape.prefix}${open}`;
    const rows = shape.isList && entries.length > 6 && width < Infinity ? inColumns(entries, value, indent) : entries;
    const length = rows.join('').length + 2 * rows.length + indent + start.length + 10;
    if (rows === entries && lastDepth - depth < 3 && length <= width && !`${start}${rows}`.includes('\n')) {
      return `${start} ${rows.join(', ')} ${close}`;
    }
    const margin = `\n${' '.repeat(indent)}`;
    return `${start}${margin}  ${rows.join(`,${margin}  `)}${margin}${close}`;
  }

  function show(value) {
    if (Object(value) !== value) return primitive(value, 2 * ancestors.length);
    if (ancestors.includes(value)) {
      if (!cycles.has(value)) cycles.set(value, cycles.size + 1);
      return `[Circular *${cycles.get(value)}]`;
    }
    const depth = ancestors.length;
    try {
      return showObject(value);
    } catch {
      // A revoked proxy, or another site's window. The browser's own console would not throw.
      ancestors.length = depth;
      return '[unreadable]';
    }
  }
  return show(root);
}

function format(args, promises) {
  const rest = [...args];
  const show = (value, depth) => (typeof value === 'string' ? value : inspect(value, promises, depth));
  const number = (read) => (value) => primitive(typeof value === 'symbol' ? NaN : read(value));
  const hasOwnText = (value) => typeof value === 'function' ||
    (typeof value?.toString === 'function' && !Function.prototype.toString.call(value.toString).includes('[native code]'));
  const specifiers = {
    s: (value) => (hasOwnText(value) ? String(value) : show(value, 0)),
    d: number((value) => (typeof value === 'bigint' ? value : Number(value))),
    i: number((value) => (typeof value === 'bigint' ? value : parseInt(value))),
    f: number(parseFloat),
    j: (value) => JSON.stringify(value),
    o: (value) => inspect(value, promises, 4),
    O: (value) => inspect(value, promises),
    c: () => '',
  };
  const parts = [];
  if (typeof rest[0] === 'string' && rest.length > 1) {
    parts.push(rest.shift().replace(/%([sdifjoOc%])/g, (whole, letter) => {
      if (letter === '%') return '%';
      return rest.length ? specifiers[letter](rest.shift()) : whole;
    }));
  }
  return [...parts, ...rest.map((value) => show(value))].join(' ');
}

function table(data, wanted, promises) {
  const show = (value) => inspect(value, promises, Object(value) === value && !Array.isArray(value) && Object.keys(value).length > 2 ? -1 : 0, Infinity);
  let head = ['(iteration index)', ...(data instanceof Map ? ['Key'] : []), 'Values'];
  let rows;
  if (data instanceof Map || data instanceof Set) {
    rows = [...data].map((item, i) => [`${i}`, ...(data instanceof Map ? item : [item]).map(show)]);
  } else {
    const entries = Object.entries(data);
    const objects = entries.map(([, item]) => item).filter((item) => Object(item) === item);
    const keys = Object.keys(Object.fromEntries((wanted ?? objects.flatMap(Object.keys)).map((key) => [key])));
    head = ['(index)', ...keys, ...(objects.length < entries.length && !wanted ? ['Values'] : [])];
    rows = entries.map(([index, item]) => (Object(item) === item
      ? [index, ...keys.map((key) => (Object.hasOwn(item, key) ? show(item[key]) : ''))]
      : [index, ...keys.map(() => ''), show(item)]));
  }
  const widths = head.map((title, i) => rows.reduce((most, row) => Math.max(most, row[i]?.length ?? 0), title.length));
  const rule = (left, middle, right) => left + widths.map((each) => '─'.repeat(each + 2)).join(middle) + right;
  const line = (cells) => `│${widths.map((each, i) => ` ${(cells[i] ?? '').padEnd(each)} `).join('│')}│`;
  return [rule('┌', '┬', '┐'), line(head), rule('├', '┼', '┤'), ...rows.map(line), rule('└', '┴', '┘')].join('\n');
}
