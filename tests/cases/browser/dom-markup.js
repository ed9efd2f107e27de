// innerHTML in and out, innerText, and handlers written as attributes.
for (const markup of [
  '<P CLASS=a id=\'b\' hidden>one<p>two<div>three</div>',
  '<ul><li>a<li>b<ul><li>c</ul></ul>',
  'a < b &amp; c &lt;d&gt; &nbsp;&#65;&#x1F600; &copy; & &unknown',
  '<br/><input value="a &quot;b&quot;" value="c"><span>open',
  '</b>stray<!-- <b> --><style>a > b {}</style>',
  '<table><tr><td>1<td>2<tr><td>3</table>',
]) {
  box.innerHTML = markup;
  console.log(box.innerHTML);
}
box.innerHTML = '<div> a \n b<br>c <span hidden>d</span></div><p>e</p><pre>f  g</pre>';
console.log(JSON.stringify(box.innerText), JSON.stringify(box.textContent));
box.innerHTML = '<button id="made" onclick="console.log(this.id, event.type); return false">x</button>';
made.click();
made.setAttribute('onclick', 'console.log("second")');
made.cloneNode().click();
made.removeAttribute('onclick');
made.click();
console.log(made.onclick);
