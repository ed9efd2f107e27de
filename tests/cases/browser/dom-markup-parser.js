// Entities, implied and misnested tags, and the element that a fragment is parsed for.
for (const [context, markup] of [
  ['div', 'caf&eacute; &notit; &copy &#x80; &#0; <a href="?a&copy=1&amp;b">'],
  ['div', '<table><td>a<td>b<tr><th>c</table>'],
  ['div', '<table>a<tr>b<td>c</table>'],
  ['div', '<b>1<i>2</b>3</i><p>4<b>5<p>6'],
  ['div', '<td>no table</td><body id=x></p></br>'],
  ['div', '</><My-Element A=1 a=2>x</my-element><![CDATA[y]]>\r\n'],
  ['table', '<tr><td>a'],
  ['tbody', '<td>a'],
  ['tr', '<td>a<td>b'],
  ['textarea', '<b>&amp;</b>'],
  ['style', 'a > b { content: "&amp;" }'],
  ['html', '<title>t</title>text'],
]) {
  const element = document.createElement(context);
  element.innerHTML = markup;
  console.log(context, element.childNodes.length, JSON.stringify(element.innerHTML));
}
box.innerHTML = '<table><tr><td>a</table>';
box.querySelector('td').insertAdjacentHTML('afterend', '<td>b');
box.querySelector('tr').outerHTML += '<tr><td>c';
console.log(box.innerHTML);
