// Two CSS transitions and a long task: left needs the main thread, and transform does not.
box.innerHTML = `<style>
  p { position: relative; left: 0; width: 110px; padding: 14px 0;
      border-radius: 8px; background: #56b4e9; color: black;
      text-align: center; transition: 3s linear; }
  .go .layout { left: 370px; }
  .go .composited { transform: translateX(370px); }
</style><p class="layout">left</p><p class="composited">transform</p>`;

box.offsetWidth; // a transition needs a style to start from
box.className = 'go';
box.ontransitionend = (event) => console.log(event.propertyName, 'arrived');

setTimeout(function busy() {
  const end = performance.now() + 1500;
  while (performance.now() < end);
}, 700);
