// What the DOM makes of odd arguments, and what it throws.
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

attempt(() => {document.title=' a \n b ';return document.title});
attempt(() => new MutationObserver(()=>{}).observe(box,1));
attempt(() => new MutationObserver(()=>{}).observe(box));
attempt(() => new MutationObserver({}));
attempt(() => new ResizeObserver(()=>{}).observe(document));
attempt(() => new ResizeObserver(()=>{}).observe(box,{box:'x'}));
attempt(() => {const e=create();e.dataset['a-b']=1});
attempt(() => {const e=create();e.dataset['a b']=1});
attempt(() => {const e=create();e.dataset.aB=1;return [e.dataset['a-b'],'aB' in e.dataset]});
attempt(() => {const e=create();e.className='a b';return Object.keys(e.classList)});
attempt(() => {const e=create();e.tabIndex='3.7';return [e.getAttribute('tabindex'),e.tabIndex]});
attempt(() => {const e=create();e.setAttribute('tabindex','x');return e.tabIndex});
attempt(() => {const e=put('<p tabindex=x></p>');e.focus();return document.activeElement});
attempt(() => {const e=create('input');e.maxLength=-1});
attempt(() => {const e=create('input');e.setAttribute('maxlength','-5');return e.maxLength});
attempt(() => {const e=create('progress');e.value=NaN});
attempt(() => {const e=create('progress');e.setAttribute('max','-1');return e.max});
attempt(() => Object.assign(create('a'),{href:'x'}).href.endsWith('/x'));
attempt(() => Object.assign(create('a'),{href:'HTTP://A.test'}).href);
attempt(() => [create('bogus').constructor.name,create('a-b').constructor.name,create('b').constructor.name,document.constructor.name]);
attempt(() => [document.firstChild.nodeName,document.childNodes.length]);
attempt(() => document.createElement('1a'));
attempt(() => document.createElement('a$b').tagName);
attempt(() => document.createElement('é').tagName);
attempt(() => document.createElement('_$'));
attempt(() => document.appendChild(create()));
attempt(() => document.appendChild(new Text('a')));
attempt(() => document.append());
attempt(() => document.documentElement.outerHTML='x');
attempt(() => document.documentElement.insertAdjacentHTML('afterend','x'));
attempt(() => create().insertAdjacentHTML('afterend','x'));
attempt(() => create().insertAdjacentText('afterend','x'));
attempt(() => create().outerHTML='x');
attempt(() => create().insertAdjacentHTML('nope','x'));
attempt(() => {const e=create('div','<b></b>');e.firstChild.append(e)});
attempt(() => {const e=create('div','<b></b>');e.firstChild.replaceWith();return e.innerHTML});
attempt(() => {const e=create('div','<b></b><i></i>');e.lastChild.before(e.lastChild,'x',e.firstChild);return e.innerHTML});
attempt(() => {const e=create();e.innerText='a\r\nb\rc';return e.innerHTML});
attempt(() => {const e=create();e.innerText=null;e.innerHTML=undefined;return e.innerHTML});
attempt(() => put('<table><tr><td>a<td>b<tr><td>c</table>').innerText);
attempt(() => create().isSameNode(1));
attempt(() => create().contains(1));
attempt(() => document.elementFromPoint(NaN,1));
attempt(() => create().setPointerCapture(99));
attempt(() => create().releasePointerCapture(99));
attempt(() => create().focus(1));
attempt(() => new DOMRect(undefined,1).x);
attempt(() => ['offsetTop' in Element.prototype,'innerText' in Element.prototype,'dataset' in Element.prototype]);
attempt(() => new HTMLElement());
attempt(() => new MouseEvent('x',{clientX:1.7,button:1}).clientX);
attempt(() => new MouseEvent('x',{button:2}).which);
attempt(() => new MouseEvent('x',{relatedTarget:1}));
attempt(() => new MouseEvent('x',{view:1}));
attempt(() => new PointerEvent('x').width);
attempt(() => new MouseEvent('x', { clientX: NaN }));
attempt(() => new MouseEvent('x', { detail: 1.5 }).detail);
attempt(() => new TransitionEvent('x', { elapsedTime: NaN }));
attempt(() => new PointerEvent('x',{clientX:1.5}).clientX);
attempt(() => new KeyboardEvent('x',{keyCode:13}).which);
attempt(() => new InputEvent('x',{data:1}).data);
attempt(() => new SubmitEvent('x',{submitter:1}));
attempt(() => {document.body.setAttribute('onresize','1');const r=typeof window.onresize;document.body.removeAttribute('onresize');return r});
