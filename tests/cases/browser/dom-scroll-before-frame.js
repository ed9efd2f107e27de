// Scrolling takes effect at once; its events come once a frame, before the frame's callbacks.
box.innerHTML = '<div id="pane" style="height:50px;padding:5px;overflow:hidden"><div style="height:200px"></div></div>' +
  '<div style="height:5000px"></div>';
requestAnimationFrame(() => console.log('frame'));
addEventListener('scroll', (e) => console.log('window', e.target.nodeName, scrollY));
pane.onscroll = (e) => console.log('pane', e.bubbles, pane.scrollTop);
const top0 = pane.getBoundingClientRect().top;
scrollTo(0, 100);
scrollBy({ top: 20 });
pane.scrollTop = pane.scrollHeight;
console.log(scrollY, document.documentElement.scrollTop, top0 - pane.getBoundingClientRect().top);
console.log(pane.scrollTop, pane.scrollHeight, pane.clientHeight, pane.getBoundingClientRect().top - pane.firstChild.getBoundingClientRect().top);
for (const query of ['(min-width: 1px)', '(max-width: 1px)', 'print, (width > 2em)', 'not all and (height <= 1px)']) {
  console.log(matchMedia(query).matches);
}
