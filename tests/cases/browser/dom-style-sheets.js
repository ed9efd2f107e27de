// Rules apply by specificity, then by order, and follow changes to classes and to the tree.
const sheet = document.createElement('style');
sheet.textContent = `
  /* a comment { } */
  #box .item { width: 10px }
  .item { width: 20px; height: 5px }
  .item.wide, .never { width: 30px; height: 6px }
  .item:nth-child(2) { height: 7px }
  .on > .item + .item { padding-left: 100px }
  @media (min-width: 10px) { .item { margin-left: 3px } }
  @media (max-width: 10px) { .item { margin-left: 9px } }`;
box.innerHTML = '<div class="item"></div><div class="item wide"></div><div class="item wide" style="width:1px"></div>';
const show = () => console.log([...box.children].map((e) => `${e.offsetLeft} ${e.offsetWidth}x${e.offsetHeight}`).join(' | '));
document.head.append(sheet);
show();
box.classList.add('on');
show();
box.firstChild.remove();
show();
sheet.append('.item { border: 1px solid }');
show();
sheet.remove();
console.log(box.offsetHeight);
