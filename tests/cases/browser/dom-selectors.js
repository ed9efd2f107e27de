// Selectors, and the lists that are live and those that are not.
box.innerHTML = `<ul id="u" class="list big"><li id="a" class="x" data-k="one two" lang="en-GB"></li>
  <li id="b" class="x y"><b id="c"></b></li><li id="d" name="n"><input id="e" disabled checked type="checkbox"></li></ul><p id="f"></p>`;
for (const selector of ['li', 'UL > .x', '.x.y', 'ul b', '#a + li', '#a ~ *', 'p, #a', '[data-k]', '[data-k~=two]',
  '[data-k^="on"]', "[data-k$='wo']", '[data-k*="e t"]', '[lang|=en]', 'li:first-child', ':last-child', 'li:nth-child(odd)',
  'li:nth-child(-n + 2)', 'li:nth-last-child(2)', ':only-child', 'p:first-of-type', 'li:not(.x, #zz)', ':is(ul, p):empty',
  ':scope > *', 'body li > *', ':checked:disabled', '', 'li >', '#1', 'a[', 'a,,b']) {
  try {
    console.log(selector, '=>', Array.from(box.querySelectorAll(selector), (e) => e.id).join());
  } catch (error) {
    console.log(selector, '=>', error.name);
  }
}
console.log(c.closest('.list').id, c.closest('p'), c.matches('li > b'), box.querySelector('nothing'));
const fixed = document.querySelectorAll('.x');
const live = document.getElementsByClassName('x');
d.className = 'x';
console.log(fixed.length, live.length, live[2].id, box.getElementsByTagName('LI').length, document.getElementsByName('n')[0].id);
while (live.length) live[0].classList.remove('x');
fixed.forEach((element, index) => console.log(index, element.className));
f.id = 'a';
console.log(document.getElementById('a').tagName, document.getElementById('f'), typeof window.f);
