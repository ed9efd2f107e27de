// For host.mjs: ordinary uses of four families of APIs. Each is the body of an async function, and
// runs by Node's rules or in a page.
const node = (body) => ({ isNode: true, body });
const page = (body) => ({ isNode: false, body });
const STREAM = `const { Readable, Writable, Transform, PassThrough } = require('stream');
  const { pipeline } = require('stream/promises');`;

export const WORK = {
  Events: {
    'an order book on an emitter': node(`
      const shop = new (require('events'))(), totals = new Map();
      let count = 0;
      shop.on('order', ({ item, price }) => totals.set(item, (totals.get(item) ?? 0) + price));
      shop.on('order', (order) => order.price > 90 && shop.emit('large', order));
      shop.on('large', () => count++);
      for (let i = 0; i < 200_000; i++) shop.emit('order', { item: 'item' + i % 50, price: i % 100 });`),
    'short-lived emitters with once': node(`
      class Job extends require('events') {
        run(n) { this.emit('progress', n / 2); this.emit('done', n); }
      }
      let sum = 0;
      for (let i = 0; i < 40_000; i++) {
        new Job().on('progress', (n) => { sum += n; }).once('done', (n) => { sum += n; }).run(i);
      }`),
    'custom events that bubble': page(`
      let sum = 0;
      outer.addEventListener('pick', (event) => { sum += event.detail.id; });
      document.addEventListener('pick', (event) => { if (event.target === button) sum++; });
      for (let id = 0; id < 100_000; id++) {
        button.dispatchEvent(new CustomEvent('pick', { bubbles: true, detail: { id } }));
      }`),
    'listeners that come and go': page(`
      const bus = new EventTarget();
      let calls = 0;
      for (let i = 0; i < 100_000; i++) {
        const listener = () => calls++;
        bus.addEventListener('change', listener);
        bus.dispatchEvent(new Event('change'));
        bus.removeEventListener('change', listener);
      }`),
    'a chat room': node(`
      const room = new (require('events'))().setMaxListeners(0), inboxes = [];
      for (let user = 0; user < 20; user++) {
        const inbox = inboxes[user] = [];
        room.on('say', (from, text) => { if (from !== user) inbox[inbox.length % 50] = from + ': ' + text; });
      }
      for (let i = 0; i < 15_000; i++) room.emit('say', i % 20, 'hello ' + i);`),
    'clicks handled by delegation': page(`
      box.innerHTML = '<ul>' + '<li><a data-action="open"><span>x</span></a></li>'.repeat(50) + '</ul>';
      const spans = box.querySelectorAll('span'), counts = {};
      box.addEventListener('click', (event) => {
        const { action } = event.target.closest('[data-action]').dataset;
        counts[action] = (counts[action] ?? 0) + 1;
        event.preventDefault();
      });
      for (let i = 0; i < 40_000; i++) spans[i % 50].click();`),
  },
  Streams: {
    'records through a pipeline': node(`${STREAM}
      function* rows() { for (let id = 0; id < 40_000; id++) yield { id, name: 'row ' + id }; }
      let size = 0;
      await pipeline(Readable.from(rows()),
        new Transform({ objectMode: true, transform: (row, _, done) => done(null, row.id + ',' + row.name) }),
        new Writable({ objectMode: true, write(line, _, done) { size += line.length; done(); } }));`),
    'text split into lines': node(`${STREAM}
      let left = 20_000, rest = '', lines = 0;
      const log = new Readable({ read() { this.push(left-- ? 'GET /index ' + left + ' 200\\nGET /a' : null); } });
      const split = new Transform({ readableObjectMode: true, transform(chunk, _, done) {
        const parts = (rest + chunk).split('\\n');
        rest = parts.pop();
        parts.forEach((part) => this.push(part));
        done();
      } });
      await new Promise((done) => log.pipe(split).on('data', () => lines++).on('end', done));`),
    'for await': node(`${STREAM}
      let sum = 0;
      const numbers = Readable.from(Array.from({ length: 30_000 }, (_, i) => i));
      for await (const number of numbers.pipe(new PassThrough({ objectMode: true }))) sum += number;`),
    'writing with backpressure': node(`${STREAM}
      const { once } = require('events');
      let size = 0;
      const out = new Writable({ write(chunk, _, done) { size += chunk.length; process.nextTick(done); } });
      for (let i = 0; i < 50_000; i++) if (!out.write(JSON.stringify({ i }) + '\\n')) await once(out, 'drain');`),
    'a CSV report': node(`${STREAM}
      const lines = Array.from({ length: 20_000 }, (_, i) => ['city' + i % 40, i, i % 7].join());
      const totals = {};
      await pipeline(Readable.from(lines), async function* (source) {
        for await (const line of source) yield line.split(',');
      }, new Writable({ objectMode: true, write([city, sold], _, done) {
        totals[city] = (totals[city] ?? 0) + Number(sold);
        done();
      } }));`),
    'many short streams': node(`${STREAM}
      let size = 0;
      for (let i = 0; i < 2000; i++) {
        const upper = new Transform({ transform: (chunk, _, done) => done(null, String(chunk).toUpperCase()) });
        await pipeline(Readable.from(['head', 'body ' + i, 'foot']), upper,
          new Writable({ write(chunk, _, done) { size += chunk.length; done(); } }));
      }`),
  },
  Buffer: {
    'framing messages': node(`
      let sum = 0;
      for (let i = 0; i < 20_000; i++) {
        const body = Buffer.from(JSON.stringify({ id: i })), head = Buffer.alloc(4);
        head.writeUInt32BE(body.length);
        const frame = Buffer.concat([head, body]);
        sum += JSON.parse(frame.toString('utf8', 4, 4 + frame.readUInt32BE(0))).id;
      }`),
    'tokens in base64 and hex': node(`
      let same = 0;
      for (let i = 0; i < 30_000; i++) {
        const token = Buffer.from('user' + i + ':secret-' + i * 7).toString('base64');
        const hex = Buffer.from(token, 'base64').toString('hex');
        same += Buffer.from(hex, 'hex').toString().startsWith('user');
      }`),
    'a table of numbers': node(`
      const table = Buffer.alloc(12 * 1000);
      let sum = 0;
      for (let round = 0; round < 60; round++) {
        for (let at = 0; at < table.length; at += 12) {
          table.writeDoubleLE(at / 3, table.writeInt32LE(at + round, at));
          sum += table.readInt32LE(at) + table.readDoubleLE(at + 4);
        }
      }`),
    'searching and slicing': node(`
      const text = Buffer.from('name=value; '.repeat(1000));
      let size = 0;
      for (let round = 0; round < 60; round++) {
        for (let at = 0, end; (end = text.indexOf(';', at)) >= 0; at = end + 2) {
          size += text.subarray(at, end).toString().length;
        }
      }`),
    'masking frames': node(`
      const mask = Buffer.from([1, 7, 42, 99]);
      let sum = 0;
      for (let i = 0; i < 10_000; i++) {
        const text = Buffer.from('message number ' + i), frame = Buffer.allocUnsafe(6 + text.length);
        frame.writeUInt16BE(0x8180 | text.length);
        mask.copy(frame, 2);
        for (let at = 0; at < text.length; at++) frame[6 + at] = text[at] ^ mask[at & 3];
        sum += frame.readUInt8(1);
      }`),
    'sorted keys': node(`
      const keys = Array.from({ length: 10_000 }, (_, i) => Buffer.from('key:' + i * 7919 % 5003));
      keys.sort(Buffer.compare);
      const unique = keys.filter((key, i) => i === 0 || !key.equals(keys[i - 1]));
      unique.map((key) => key.toString('latin1') + Buffer.byteLength(key)).join();`),
  },
  'DOM changes': {
    'building a list': page(`
      for (let round = 0; round < 40; round++) {
        const list = document.createElement('ul');
        for (let i = 0; i < 1000; i++) {
          const item = document.createElement('li');
          item.className = i % 2 ? 'odd' : 'even';
          item.textContent = 'Item ' + i;
          list.appendChild(item);
        }
        box.replaceChildren(list);
      }
      box.replaceChildren();`),
    'classes, attributes and text': page(`
      const rows = Array.from({ length: 100 }, () => box.appendChild(document.createElement('div')));
      for (let round = 0; round < 500; round++) {
        rows.forEach((row, i) => {
          row.classList.toggle('selected', (i + round) % 3 === 0);
          row.setAttribute('aria-label', 'Row ' + i + ' of ' + round);
          row.textContent = (i * round / 7).toFixed(1);
        });
      }`),
    'moving boxes by style': page(`
      const dots = Array.from({ length: 100 }, () => box.appendChild(document.createElement('div')));
      for (let step = 0; step < 400; step++) {
        dots.forEach(({ style }, i) => {
          style.left = Math.round(100 * Math.sin(step + i)) + 'px';
          style.opacity = step % 10 / 10;
        });
      }`),
    'sorting rows': page(`
      for (let i = 0; i < 200; i++) box.appendChild(document.createElement('p')).dataset.key = i * 37 % 200;
      for (let round = 0; round < 100; round++) {
        const rows = [...box.children].map((row) => ({ row, key: row.dataset.key * (round + 1) % 199 }));
        for (const { row } of rows.sort((a, b) => a.key - b.key)) box.append(row);
      }`),
    'a template in innerHTML': page(`
      const people = Array.from({ length: 100 }, (_, i) => ({ id: i, name: 'Person ' + i }));
      for (let round = 0; round < 100; round++) {
        box.innerHTML = people.map(({ id, name }) => \`<p class="row" id="p\${id}"><b>\${name}</b> \${round}</p>\`).join('');
      }`),
    'a to-do list': page(`
      const make = (tag, props, ...children) => {
        const element = Object.assign(document.createElement(tag), props);
        element.append(...children);
        return element;
      };
      for (let i = 0; i < 10_000; i++) {
        box.prepend(make('li', { id: 'todo' + i }, make('input', { type: 'checkbox', checked: i % 2 }),
          make('label', { title: 'Task' }, 'Task ' + i), make('button', { className: 'remove' }, 'x')));
        if (i >= 50) box.lastElementChild.remove();
      }`),
    'patching a table': page(`
      const table = box.appendChild(document.createElement('table'));
      const template = document.createElement('tr');
      for (let i = 0; i < 4; i++) template.appendChild(document.createElement('td')).textContent = '-';
      for (let round = 0; round < 100; round++) {
        const data = Array.from({ length: 100 + round % 7 * 10 }, (_, i) => [i, 'N' + i, i * round % 13, round]);
        data.forEach((values, i) => {
          const row = table.children[i] ?? table.appendChild(template.cloneNode(true));
          let cell = row.firstChild;
          for (const value of values) {
            if (cell.firstChild.nodeValue !== String(value)) cell.firstChild.nodeValue = value;
            cell = cell.nextSibling;
          }
        });
        while (table.children.length > data.length) table.removeChild(table.lastChild);
      }`),
  },
};
