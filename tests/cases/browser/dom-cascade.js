// !important, custom properties, and lists of selectors that name a pseudo-element.
document.head.innerHTML = `<style>
  *, *::before { box-sizing: border-box }
  :root { --size: 40px; --double: calc(var(--size) * 2); --text: teal; --loop: var(--loop) }
  #a { width: 99px; padding: 2px }
  .narrow { width: 10px !important }
  .large { --size: 60px }
  #b { width: var(--size); height: var(--double); margin: var(--gap, 3px) var(--size); color: var(--text);
    border: 1px solid var(--text); transition: top var(--time, 0s) }
</style>`;
box.innerHTML = '<div id=a class=narrow></div><div id=b></div>';
const show = (name) => {
  const style = getComputedStyle(b);
  console.log(name, style.width, style.height, style.margin, style.color, style.borderTopColor, style.transitionDuration);
};

console.log(a.offsetWidth);
a.style.width = '20px';
console.log(a.offsetWidth);
a.style.setProperty('width', '20px', 'important');
console.log(a.offsetWidth, a.style.cssText, a.style.getPropertyPriority('width'));
a.style.width = '20px';
console.log(a.style.cssText);

show('from the root');
box.className = 'large';
show('from a class');
box.style.setProperty('--size', '5px');
box.style.setProperty('--SIZE', '6px');
box.style.setProperty('--time', '200ms');
show('from a style');
console.log(getComputedStyle(b).getPropertyValue('--size'), `"${getComputedStyle(b).getPropertyValue('--none')}"`);
box.style.cssText = '';
show('taken away');
b.style.height = 'var(--loop)';
b.style.color = 'var(--size)';
show('not valid');
b.style.cssText = '--x: 7; transform: translateX(calc(var(--x) * 1px)) scale(50%); opacity: 25%';
console.log(b.style.transform, getComputedStyle(b).transform, getComputedStyle(b).opacity);
