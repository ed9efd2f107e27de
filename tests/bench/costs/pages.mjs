// Changes to a page, in the form of computations.mjs. `box` is an empty element in the body.
export const helpers = `
const box = document.body.appendChild(document.createElement('div'));
const add = (parent, tag, text = '') => { const e = document.createElement(tag); e.textContent = text; return parent.appendChild(e); };
const css = (text) => add(document.head, 'style', text);
const fill = (n) => range(n).map((i) => add(box, 'div', 'Row number ' + i));
`;

export const fitted = {
  'append rows': () => () => fill(3000),
  'append empty boxes': () => { css('.b { height: 4px; background: teal }'); return () => range(5000).forEach(() => { add(box, 'div').className = 'b'; }); },
  'paragraphs by innerHTML': () => { const html = range(300).map(() => `<p>${prose(40)}</p>`).join(''); return () => { box.innerHTML = html; }; },
  'cards in flex boxes': () => {
    css('.card { display: flex; gap: 4px; padding: 4px } .card b { color: red }');
    return () => { box.innerHTML = rows(1000).map((r) => `<div class="card"><b>${r.id}</b><span>${r.name}</span></div>`).join(''); };
  },
  'recolour rows': () => { const all = fill(3000); return () => all.forEach((e) => { e.style.color = 'red'; }); },
  'resize the container': () => { fill(3000); return () => { box.style.width = '300px'; }; },
  'write and read one row': () => { const [e] = fill(1000); return () => range(60).forEach((i) => { e.style.height = `${20 + i}px`; e.offsetHeight; }); },
  'write and read a lone box': () => () => range(1000).forEach((i) => { box.style.width = `${i}px`; box.offsetWidth; }),
  'query': () => { fill(2000); return () => range(200).forEach(() => document.querySelectorAll('div.none')); },
  'search 5,000 products': () => {
    const items = range(5000).map((i) => `red lamp #${i}`), list = add(box, 'ul');
    return () => { list.innerHTML = items.filter((s) => s.includes('a')).map((s) => `<li>${s}</li>`).join(''); };
  },
  'layout thrashing': () => { const all = fill(300); return () => all.forEach((e) => { e.style.width = `${e.offsetWidth - 10}px`; }); },
  'the same, batched': () => { const all = fill(2000); return () => all.map((e) => e.offsetWidth).forEach((w, i) => { all[i].style.width = `${w - 10}px`; }); },
  'rows with buttons, by a fragment': () => () => {
    const part = document.createDocumentFragment();
    for (const r of rows(1000)) { const row = add(part, 'div'); add(row, 'span', r.name); add(row, 'button', 'Delete').onclick = () => {}; }
    box.append(part);
  },
  'innerHTML +=': () => () => { for (let i = 0; i < 200; i++) box.innerHTML += `<p>Item ${i}</p>`; },
  'change all texts': () => { const all = fill(2000); return () => all.forEach((e, i) => { e.textContent = `Now ${i * 7}`; }); },
  'switch the theme': () => { css('.dark div { color: white; background: black }'); fill(4000); return () => box.classList.add('dark'); },
  'reverse the rows': () => { const all = fill(2000); return () => all.reverse().forEach((e) => box.append(e)); },
  'move 1,000 dots': () => {
    css('i { position: absolute; width: 4px; height: 4px; background: red }');
    const all = range(1000).map(() => add(box, 'i'));
    return () => all.forEach((e) => { e.style.left = `${random() * 700}px`; e.style.top = `${random() * 500}px`; });
  },
  'hide half': () => { const all = fill(4000); return () => all.forEach((e, i) => { e.hidden = i % 2 === 0; }); },
  'a table of 1,000 rows': () => () => { box.innerHTML = `<table>${rows(1000).map((r) => `<tr><td>${r.id}<td>${r.name}<td>${r.score}</tr>`).join('')}</table>`; },
  'to-do items from a template': () => {
    const template = add(box, 'template');
    template.innerHTML = '<li><label><input type="checkbox"><span></span></label><button>Remove</button></li>';
    return () => rows(600).forEach((r) => { const item = template.content.cloneNode(true); item.querySelector('span').textContent = r.name; box.append(item); });
  },
  'clear a list': () => { fill(8000); return () => { while (box.firstChild) box.firstChild.remove(); }; },
  'count in one element': () => () => { for (let i = 0; i < 3e4; i++) box.textContent = i; },
  'listen on every row': () => { const all = fill(5000); return () => all.forEach((e, i) => { e.dataset.index = i; e.addEventListener('click', () => i); }); },
  'dispatch events': () => { box.addEventListener('ping', () => {}); return () => range(1e4).forEach((i) => box.dispatchEvent(new CustomEvent('ping', { detail: i, bubbles: true }))); },
  'measure every row': () => { const all = fill(3000); return () => range(4).map(() => all.map((e) => e.getBoundingClientRect().top)); },
  'translate 2,000 dots': () => {
    css('i { position: absolute; width: 4px; height: 4px; background: red }');
    const all = range(2000).map(() => add(box, 'i'));
    return () => all.forEach((e) => { e.style.transform = `translate(${random() * 700}px, ${random() * 500}px)`; });
  },
  'append to a log, and scroll': () => { box.style.cssText = 'height: 200px; overflow: auto'; return () => range(400).forEach((i) => { add(box, 'p', `Line ${i}`); box.scrollTop = box.scrollHeight; }); },
  'read the text of each row': () => { const all = fill(3000); return () => range(20).map((i) => all.filter((e) => e.textContent.includes(i) && e.getAttribute('id') === null)); },
  '2,000 React items': () => {
    const h = React.createElement, root = ReactDOM.createRoot(box), Item = ({ text }) => h('li', { className: 'item' }, text);
    return () => ReactDOM.flushSync(() => root.render(h('ul', null, rows(2000).map((r) => h(Item, { key: r.id, text: r.name })))));
  },
  'React, rendering again': () => {
    const h = React.createElement, root = ReactDOM.createRoot(box), all = rows(1000);
    const Row = ({ row, chosen }) => { const [n] = React.useState(0); return h('p', { title: chosen ? 'on' : 'off', onClick: () => n }, row.name); };
    const show = (id) => ReactDOM.flushSync(() => root.render(all.map((row) => h(Row, { key: row.id, row, chosen: row.id === id }))));
    show(0);
    return () => range(20).forEach(show);
  },
};

export const unfitted = {
  '10,000 React rows': () => {
    const h = React.createElement, root = ReactDOM.createRoot(box), all = rows(1e4);
    const Row = ({ row }) => h('tr', null, h('td', null, row.id), h('td', null, row.name), h('td', null, h('button', { onClick: () => row }, 'Remove')));
    return () => ReactDOM.flushSync(() => root.render(h('table', null, h('tbody', null, all.map((row) => h(Row, { key: row.id, row }))))));
  },
  'chat messages': () => {
    css('.m { display: flex; margin: 4px } .m b { width: 80px } .m span { flex: 1; border-radius: 6px; background: #eee }');
    return () => rows(800).forEach((r) => box.insertAdjacentHTML('beforeend', `<div class="m"><b>${r.name}</b><span>${prose(12)}</span></div>`));
  },
  'sort rows by their text': () => { fill(2500); return () => box.append(...[...box.children].sort((a, b) => b.textContent.localeCompare(a.textContent))); },
  'bars of a chart': () => {
    css('.bar { display: inline-block; width: 3px; background: teal }');
    const all = range(2000).map(() => Object.assign(add(box, 'div'), { className: 'bar' }));
    return () => all.forEach((e) => { e.style.height = `${random() * 100}px`; });
  },
  'mark a word in each row': () => { const all = fill(2000); return () => all.forEach((e) => { e.innerHTML = e.textContent.replace('number', '<mark>$&</mark>'); }); },
  'choose one row, many times': () => { css('.on { font-weight: bold }'); const all = fill(1000); return () => range(100).forEach((i) => all.forEach((e, j) => e.classList.toggle('on', i === j))); },
  'fill a select': () => () => { const select = add(box, 'select'); rows(3000).forEach((r) => { add(select, 'option', r.name).value = r.id; }); },
};
