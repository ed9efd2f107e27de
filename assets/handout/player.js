// Shows one section at a time. A picture is a list of lines of SVG, which the pictures share.
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const byId = (id) => document.getElementById(id);
const slides = all('section');
let data, shown = 0, animation;

function draw(slide, frame = -1) {
  const { width, height, frames } = data.slides[slides.indexOf(slide)];
  if (!frames.length) return;
  // After its time come pairs: how far to skip, and how many lines to take.
  const [, ...runs] = frames.at(frame);
  let [svg, line] = ['', 0];
  for (let i = 0; i < runs.length; i += 2) svg += data.lines.slice(line += runs[i], line += runs[i + 1]).join('');
  slide.querySelector('.picture').innerHTML = `<svg viewBox="0 0 ${width} ${height}" aria-hidden="true">${svg}</svg>`;
  for (const image of all('image', slide)) image.setAttribute('href', data.images[image.getAttribute('xlink:href')]);
}

function transcribe(slide) {
  const words = all('text', slide).map((text, i, texts) =>
    (text.getAttribute('y') === texts[i - 1]?.getAttribute('y') ? ' ' : '\n') + text.textContent.trim());
  for (const transcript of all('.transcript', slide)) transcript.textContent = words.join('').trim();
}

function play() {
  const { frames } = data.slides[shown];
  const began = performance.now();
  let drawn;
  cancelAnimationFrame(animation);
  (function tick() {
    const due = frames.findLastIndex(([time]) => time <= frames[0][0] + performance.now() - began);
    if (due !== drawn) draw(slides[shown], drawn = due);
    if (due < frames.length - 1) animation = requestAnimationFrame(tick);
  })();
}

function show(index) {
  cancelAnimationFrame(animation);
  const scrolled = slides[shown].firstChild.scrollLeft;
  shown = Math.max(0, Math.min(index, slides.length - 1));
  const slide = slides[shown];
  for (const picture of all('.picture')) picture.replaceChildren();
  for (const part of all('article, section')) part.classList.toggle('shown', part.contains(slide));
  draw(slide);
  slide.firstChild.scrollLeft = scrolled;
  transcribe(slide);
  const moves = data.slides[shown].frames.length > 1;
  if (moves && !matchMedia('(prefers-reduced-motion)').matches) play();
  byId('again').hidden = !moves;
  byId('back').disabled = shown === 0;
  byId('next').disabled = shown === slides.length - 1 && !slide.querySelector('.quiz:not(.answered)');
  byId('place').textContent = `${shown + 1} / ${slides.length}`;
  byId('spoken').textContent = [slide.parentNode.firstElementChild, ...all('.words p', slide)].map((part) => part.textContent).join(' ');
  byId('contents').open = false;
}

function go(index) {
  show(index);
  history.replaceState(null, '', `#${slides[shown].id}`);
}

// Returns whether a question was open.
function answer(choice) {
  const quiz = slides[shown].querySelector('.quiz:not(.answered)');
  if (!quiz) return false;
  quiz.classList.add('answered');
  choice?.classList.add('chosen');
  const verdict = quiz.querySelector('.verdict');
  if (choice) verdict.textContent = choice.matches('.correct') ? 'Right.' : 'Not quite.';
  byId('spoken').textContent = verdict.parentNode.textContent;
  return true;
}

const next = () => answer() || go(shown + 1);
const back = () => go(shown - 1);
const followLink = () => show(slides.indexOf(byId(location.hash.slice(1))));

async function copy(button) {
  const code = button.parentNode.querySelector('pre');
  getSelection().selectAllChildren(code);
  await navigator.clipboard.writeText(code.textContent);
  button.textContent = 'Copied';
}

function listen() {
  byId('next').onclick = next;
  byId('back').onclick = back;
  byId('again').onclick = play;
  for (const button of all('.choice')) button.onclick = () => answer(button);
  for (const button of all('.copy')) button.onclick = () => copy(button);
  for (const link of all('nav a')) link.onclick = () => { byId('contents').open = false; };
  for (const picture of all('.picture')) picture.onclick = () => picture.closest('main').classList.toggle('enlarged');
  addEventListener('hashchange', followLink);
  addEventListener('keydown', (event) => {
    const choice = all('.choice', slides[shown])[event.key - 1];
    const action = { ArrowRight: next, PageDown: next, ArrowLeft: back, PageUp: back, Home: () => go(0), End: () => go(Infinity),
      ...(event.target === document.body && { ' ': next, Enter: play }) }[event.key] ?? (choice && (() => answer(choice)));
    if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    action();
  });
  // Not on what is enlarged, nor on code: there a swipe scrolls.
  let start;
  addEventListener('touchstart', ({ touches, target }) => {
    start = touches.length === 1 && visualViewport.scale < 1.05 && !target.closest('details pre, .enlarged .picture') && touches[0];
  });
  addEventListener('touchend', ({ changedTouches: [end] }) => {
    const [across, down] = [end.clientX - start.clientX, end.clientY - start.clientY];
    if (Math.abs(across) > Math.max(50, 2 * Math.abs(down))) (across < 0 ? next : back)();
  });
  addEventListener('beforeprint', () => {
    cancelAnimationFrame(animation);
    for (const picture of all('.picture')) picture.replaceChildren();
    for (const slide of all('section:last-of-type, .alone section')) draw(slide);
  });
  addEventListener('afterprint', () => show(shown));
}

const packed = new Blob([Uint8Array.from(atob(byId('pictures').textContent), (byte) => byte.charCodeAt())]);
new Response(packed.stream().pipeThrough(new DecompressionStream('deflate'))).json().then((unpacked) => {
  data = unpacked;
  followLink();
  listen();
});
