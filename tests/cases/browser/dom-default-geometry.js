// The page as it starts. The viewport's width and the height of a line are left out.
const across = document.documentElement.clientWidth;
for (const element of [document.documentElement, document.body, outer, box]) {
  const { x, width } = element.getBoundingClientRect();
  console.log(element.nodeName, x, width - across);
}
console.log(outer.offsetTop, box.offsetHeight, button.offsetLeft, button.offsetWidth, button.offsetHeight);
console.log(document.body.innerHTML.trim());
