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
  },
};
