// Controls, forms, labels and handler attributes.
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
function eventsOf(node, types, action) {
  const seen = [];
  for (const type of types.split(' ')) node.addEventListener(type, (e) => seen.push(`${type} ${e.target.nodeName}`), true);
  action(node);
  return seen;
}

attempt(() => [input('bogus').type,input('CHECKBOX').type,Object.assign(create('button'),{type:'x'}).type,Object.assign(create('button'),{type:'RESET'}).type]);
attempt(() => [input('text',{value:'a\nb'}).value,input('number',{value:'x'}).value,input('number',{value:'0x10'}).valueAsNumber,input('email',{value:' a '}).value,input('checkbox',{value:''}).value]);
attempt(() => Object.assign(create('textarea'),{value:'a\r\nb'}).value);
attempt(() => {const f=put('<form><input name=user></form>');return f.user});
attempt(() => eventsOf(put('<form><button type=reset></button><input></form>'),'click reset',f=>f.firstChild.click()));
attempt(() => {const f=put('<form><button type=reset></button><input value=a></form>');f.lastChild.value='b';f.firstChild.click();return f.lastChild.value});
attempt(() => eventsOf(put('<form onsubmit="return false"><button type=SUBMIT></button></form>'),'submit',f=>f.firstChild.click()));
attempt(() => eventsOf(put('<form onsubmit="return false"><button type=x></button></form>'),'submit',f=>f.firstChild.click()));
attempt(() => eventsOf(put('<form onsubmit="return false"><button></button><input required></form>'),'submit invalid',f=>f.firstChild.click()));
attempt(() => eventsOf(put('<div><form id=f onsubmit="return false"></form><button form=f></button></div>'),'submit',f=>f.lastChild.click()));
attempt(() => eventsOf(put('<form onsubmit="return false"><button><a><b></b></a></button></form>'),'submit',f=>f.querySelector('b').click()));
attempt(() => {const f=put('<form onsubmit="return false"><button></button></form>');let s;f.addEventListener('submit',e=>s=e.submitter);f.requestSubmit(f.firstChild);return s});
attempt(() => put('<form onsubmit="return false"></form>').requestSubmit(box));
attempt(() => {const f=put('<form></form>');let n=0;f.onsubmit=e=>{e.preventDefault();if(++n<3)f.requestSubmit()};f.requestSubmit();return n});
attempt(() => eventsOf(put('<fieldset disabled><button></button></fieldset>'),'click',f=>f.firstChild.click()));
attempt(() => eventsOf(put('<button disabled><b></b></button>'),'click',f=>f.firstChild.click()));
attempt(() => eventsOf(put('<input type=checkbox disabled>'),'click change',f=>f.dispatchEvent(new MouseEvent('click'))));
attempt(() => eventsOf(put('<label><b></b><input type=checkbox></label>'),'click input change focus',f=>f.firstChild.click()));
attempt(() => eventsOf(put('<label><input type=hidden><input type=checkbox></label>'),'click change',f=>f.click()));
attempt(() => eventsOf(put('<label><progress></progress><input type=checkbox></label>'),'click change',f=>f.click()));
attempt(() => eventsOf(put('<label><a><b></b></a><input type=checkbox></label>'),'click change',f=>f.querySelector('b').click()));
attempt(() => {const d=create('p','<input type=radio name=a><input type=radio name=a>');d.firstChild.checked=d.lastChild.checked=true;return [...d.children].map(e=>e.checked)});
attempt(() => {const d=put('<div><input type=radio name=a><form><input type=radio name=a checked></form></div>');d.firstChild.click();return d.lastChild.firstChild.checked});
attempt(() => {const d=put('<p><input type=radio name=""><input type=radio name=""></p>');d.firstChild.checked=d.lastChild.checked=true;return d.firstChild.checked});
attempt(() => {const i=put('<input>');i.focus();i.disabled=true;return document.activeElement});
attempt(() => {const i=put('<p inert><input></p>').firstChild;i.focus();return document.activeElement});
attempt(() => {const b=put('<button id=zz onclick="window.seen=[id,typeof body,typeof createElement,this.id,event.type]"></button>');b.click();return window.seen});
attempt(() => {const b=put('<form><input name=nn value=v><button type=button onclick="window.seen=nn.value"></button></form>');b.lastChild.click();return window.seen});
attempt(() => {const b=put('<button onclick="1"></button>');return [b.onclick.name,b.onclick.length,String(b.onclick)]});
attempt(() => {const b=put('<button onclick="window.seen=7"></button>');b.cloneNode().click();return window.seen});
