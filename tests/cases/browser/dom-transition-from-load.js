// Run as a script at the end of the body. Chromium has computed style by the time `load` fires.
const d = document.createElement('div');
d.style.cssText = 'height: 20px; opacity: 0; transition: opacity 50ms';
document.body.append(d);
let ran = false;
d.addEventListener('transitionrun', () => { ran = true; });
const show = () => { d.style.opacity = 1; setTimeout(() => console.log('transition ran:', ran), 150); };
// The recorder adds its script to a page that has loaded already.
if (document.readyState === 'complete') requestAnimationFrame(() => setTimeout(show));
else addEventListener('load', show);
