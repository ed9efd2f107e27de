// The slowest interaction so far, and what is to blame for it.
import { onINP } from 'web-vitals/attribution';

app.innerHTML = '<button id="go">Go</button><input id="field">';
const block = (ms) => { for (const end = performance.now() + ms; performance.now() < end;); };
go.onclick = () => { block(210); go.textContent = 'Done'; };
field.onkeydown = () => block(520);
onINP(({ name, value, rating, attribution: { interactionType, processingDuration, longestScript } }) => {
  console.log(name, rating, value % 8, interactionType, processingDuration > 200, longestScript.entry.invoker, longestScript.subpart);
}, { reportAllChanges: true });
