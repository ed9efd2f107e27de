// Which changes make mutation records, and what is in them.
// @chromium-only
const describe = (value) => {
  if (value instanceof Node) return `<${value.nodeName}>`;
  return Array.isArray(value) ? `[${value.map(describe)}]` : JSON.stringify(value);
};
function attempt(action) {
  let result;
  try { result = describe(action()); } catch (error) { result = error.name; }
  console.log(String(action).slice(6, 66), '->', result);
}
const create = (tag = 'div', markup = '') => Object.assign(document.createElement(tag), markup && { innerHTML: markup });
const input = (type, members) => Object.assign(create('input'), { type }, members);
const put = (markup) => { box.innerHTML = markup; return box.firstChild; };
function recordsOf(node, change, options) {
  const observer = new MutationObserver(() => {});
  observer.observe(node, { childList: true, subtree: true, attributeOldValue: true, characterDataOldValue: true, ...options });
  change(node);
  const records = observer.takeRecords();
  observer.disconnect();
  return records.map((r) => [r.type, r.target, r.attributeName, r.oldValue, [...r.addedNodes], [...r.removedNodes],
    r.previousSibling, r.nextSibling]);
}

attempt(() => {const e=create('div','a<b></b>c');return recordsOf(e,e=>e.replaceChild(e.lastChild,e.firstChild))});
attempt(() => {const e=create('div','a<b></b>c');return recordsOf(e,e=>e.replaceChild(e.firstChild,e.firstChild))});
attempt(() => {const e=create('div','a<b></b>c');return recordsOf(e,e=>e.appendChild(e.lastChild))});
attempt(() => {const e=create('div','a<b></b>c');return recordsOf(e,e=>e.insertBefore(e.firstChild,e.firstChild))});
attempt(() => {const e=create('div','a<b></b>c');return recordsOf(e,e=>e.replaceChildren(e.lastChild,e.firstChild))});
attempt(() => {const e=create('div','a<b></b>c');return recordsOf(e,e=>e.childNodes[1].replaceWith('x',e.firstChild))});
attempt(() => {const e=create('div','a<b></b>c');return recordsOf(e,e=>e.childNodes[1].outerHTML='<i></i>')});
attempt(() => recordsOf(create('div','a'),e=>e.textContent='a'));
attempt(() => recordsOf(create('div','a'),e=>e.textContent='b'));
attempt(() => recordsOf(create('div','a'),e=>e.innerText='b'));
attempt(() => recordsOf(create('div','a'),e=>e.innerHTML='b'));
attempt(() => recordsOf(create('div','a'),e=>e.firstChild.data='a'));
attempt(() => recordsOf(create(),e=>{e.textContent='';e.innerHTML='';e.replaceChildren();e.append()}));
attempt(() => recordsOf(create(),e=>{e.style.color='red';e.style.color='red';e.style.color='bogus';e.style.left='';e.style.color='';e.style.cssText=''}));
attempt(() => recordsOf(create(),e=>{e.style.setProperty('--a','1');e.style.setProperty('--a','1');e.style.removeProperty('--b')}));
attempt(() => recordsOf(create(),e=>{e.removeAttribute('a');e.toggleAttribute('a');e.toggleAttribute('a',true);e.dataset.fooBar=1;delete e.dataset.fooBar;e.hidden=true}));
attempt(() => recordsOf(create(),e=>{e.setAttribute('a',1);e.setAttribute('b',1)},{attributeFilter:['a b']}));
attempt(() => recordsOf(create(),e=>{e.setAttribute('a',1)},{attributeFilter:[]}));
attempt(() => recordsOf(create(),e=>{},{attributeFilter:'a'}));
attempt(() => recordsOf(input('checkbox'),e=>{e.value='x';e.checked=true}));
attempt(() => recordsOf(input('text'),e=>{e.value='x'}));
attempt(() => recordsOf(input('button'),e=>{e.value='x'}));
attempt(() => recordsOf(input('hidden'),e=>{e.value='x'}));
attempt(() => recordsOf(create('progress'),e=>{e.value=3;e.max=-1;e.max='5'}));
