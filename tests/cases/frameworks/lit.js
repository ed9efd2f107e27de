// Templates, without custom elements.
import { html, render } from 'lit/html.js';

let count = 0;
function draw() {
  render(html`<button id="go" class="n${count}" @click=${() => { count++; draw(); }}>${count}</button>
    <input id="field" @input=${(event) => console.log(event.target.value)}>${[1, 2].map((n) => html`<b>${n}</b>`)}`, app);
  console.log(go.className, app.textContent.replace(/\s+/g, ' '));
}
draw();
