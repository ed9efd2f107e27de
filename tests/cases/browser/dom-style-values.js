// What inline and computed styles read back as.
const { style } = box;
function set(name, value, ...others) {
  style.cssText = '';
  style[name] = value;
  const computed = getComputedStyle(box);
  console.log(name, [name, ...others].map((n) => `${style[n]} => ${computed[n]}`).join(' | '));
}
for (const color of ['RED', '#0f8', '#11223380', 'rgb(1 2 3 / 50%)', 'rgba(10,300,-1,.123)', 'hsl(200, 80%, 40%)',
  'hsl(-30deg 100% 50%)', 'transparent', 'rebeccapurple', 'nonsense']) set('backgroundColor', color);
for (const length of ['10PX', '0', '1.23456789px', '2em', '-4px', '+.5e1px', 10, '1 px']) set('marginTop', length);
set('paddingTop', '-1px');
set('margin', '1px 2px 1px 2px', 'marginLeft');
set('padding', '0 1em 3px', 'paddingBottom');
set('border', 'red 2px solid', 'borderLeftWidth', 'borderTopColor');
set('flex', '2', 'flexBasis');
set('opacity', 0.1 + 0.2);
set('opacity', 7);
set('fontWeight', 'bold');
set('fontSize', '150%');
set('zIndex', 3);
set('overflow', 'hidden', 'overflowY');
set('transform', 'translatex(5px)   scale(2,0.5)');
set('transform', 'rotate(30deg)');
set('transform', 'translateX(5)');
style.cssText = 'COLOR:blue;;width : 10px ; bogus: 1; margin: 1px';
console.log(style.cssText, style.length, style[0], box.getAttribute('style'));
style.color = 'green';
style.marginLeft = '2px';
console.log(style.margin, style.removeProperty('width'), style.getPropertyValue('color'));
style.margin = null;
style.setProperty('--step', '3');
console.log(style.cssText, style.getPropertyValue('--step'), style.nonsense, JSON.stringify(style.top));
box.setAttribute('style', 'top:1px');
console.log(box.getAttribute('style'), style.top, style === box.style);
box.style = 'position:relative;left:4px;color:#123';
const live = getComputedStyle(box.appendChild(document.createElement('span')));
console.log(live.color, live.display, live.width, getComputedStyle(box).right);
box.style.color = 'teal';
console.log(live.color);
try { live.color = 'red'; } catch (error) { console.log(error.name); }
