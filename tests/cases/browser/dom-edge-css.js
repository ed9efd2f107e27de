// Unusual selectors, style sheets and values.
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
const query = (markup, selector) => (put(markup), [...box.querySelectorAll(selector)].map((e) => e.id || e.localName));
const computed = (css, name) => getComputedStyle(Object.assign(put('<div>x</div>'), { style: css }))[name];

attempt(() => query('<p id=a class="X y"></p>','[class~=x i]'));
attempt(() => query('<p id=a lang=EN-us></p>','[lang|=en]'));
attempt(() => query('<input id=a type=CheckBox>','[type=checkbox]'));
attempt(() => query('<p id=a></p>','[id=a s]'));
attempt(() => query('<p id=a></p>','[id="a"I]'));
attempt(() => query('<p id=a></p>','[id=a'));
attempt(() => query('<p id=a></p>','p:not(.x'));
attempt(() => query('<p id=1a></p>','#\\31 a'));
attempt(() => query('<p id=a title="x\'y"></p>',"[title='x\\'y']"));
attempt(() => query('<p id=a></p>','#-1'));
attempt(() => query('<p id=a></p>','.-'));
attempt(() => query('<p id=a></p>','p/**/#a'));
attempt(() => query('<p id=a></p>','> p'));
attempt(() => query('<p id=a></p>','p,'));
attempt(() => query('<p id=a></p>',''));
attempt(() => query('<p id=a></p><p id=b></p>','p:nth-child(EVEN)'));
attempt(() => query('<p id=a></p><p id=b></p>','p:nth-child(2N)'));
attempt(() => query('<p id=a></p><p id=b></p>','p:nth-child(- n+1)'));
attempt(() => query('<p id=a><!--c--></p>',':empty'));
attempt(() => {const p=put('<p></p>');p.append('');return p.matches(':empty')});
attempt(() => query('<p id=a checked></p><input id=b checked><input id=c type=radio checked>',':checked'));
attempt(() => query('<br><progress></progress><input id=a><fieldset id=f></fieldset>',':enabled'));
attempt(() => query('<fieldset id=f disabled><input id=a><legend><input id=b></legend></fieldset>',':disabled'));
attempt(() => {put('<style>:is(p,#zz){color:red}p.a{color:blue}</style><p class=a></p>');return getComputedStyle(box.lastChild).color});
attempt(() => {put('<style>@charset "utf-8"; p{color:red}</style><p></p>');return getComputedStyle(box.lastChild).color});
attempt(() => {put('<style>p[title="{"]{color:red}p{--a:"}";top:1px}</style><p title={></p>');return [getComputedStyle(box.lastChild).color,getComputedStyle(box.lastChild).top]});
attempt(() => {put('<style media=print>p{color:red}</style><p></p>');return getComputedStyle(box.lastChild).color});
attempt(() => {put('<style type=text/less>p{color:red}</style><p></p>');return getComputedStyle(box.lastChild).color});
attempt(() => {put('<style>@media(min-width:1px){p{color:red}}</style><p></p>');return getComputedStyle(box.lastChild).color});
attempt(() => {put('<style>p{color:red!important;color:blue}</style><p></p>');return getComputedStyle(box.lastChild).color});
attempt(() => computed('color:red!important;color:blue','color'));
attempt(() => computed('color:red!bogus','color'));
attempt(() => computed('/* c */color:/**/red','color'));
attempt(() => computed('COLOR:RED','color'));
attempt(() => computed('color:canvastext','color'));
attempt(() => computed('z-index:1.5','zIndex'));
attempt(() => computed('font-weight:2000','fontWeight'));
attempt(() => computed('font-weight:lighter','fontWeight'));
attempt(() => computed('border:solid 10%','borderTopWidth'));
attempt(() => computed('border-top:1px solid red','border'));
attempt(() => computed('border-top-width:5px','borderTopWidth'));
attempt(() => computed('overflow-x:hidden','overflowY'));
attempt(() => computed('transform:translateX(10px)rotate(0)','transform'));
attempt(() => computed('font-family:Georgia,serif','fontFamily'));
attempt(() => computed('background:red','background'));
attempt(() => computed('list-style:none','listStyle'));
attempt(() => computed('--a:inherit;--b:initial;color:var(--b,red)','color'));
attempt(() => computed('left:var(--nope,)','left'));
attempt(() => computed('vertical-align:top','verticalAlign'));
attempt(() => getComputedStyle(box).getPropertyValue('--x'));
attempt(() => getComputedStyle(box).getPropertyValue('bogus'));
attempt(() => {const s=create().style;s.setProperty('color','red','bogus');return s.cssText});
attempt(() => {const s=create().style;s.setProperty('color','red','IMPORTANT');return s.cssText});
attempt(() => {const s=create().style;s.color='red !important';return s.cssText});
attempt(() => {const s=create().style;s.setProperty('CURSOR','pointer');return s.cssText});
attempt(() => {const s=create().style;s.color='red';s.color=undefined;return s.cssText});
attempt(() => {const s=create().style;s.WebkitTransform='scale(2)';s.webkitTransition='top 1s';return s.cssText});
