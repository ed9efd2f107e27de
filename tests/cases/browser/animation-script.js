// Element.animate(): keyframes in both forms, playback, promises and events.
const make = () => document.body.appendChild(Object.assign(document.createElement('div'), { style: 'width: 50px' }));
const attempt = (f) => { try { return f(); } catch (error) { return error.name; } };
for (const [frames, options] of [
  [[{ width: '0px' }, { width: '100px' }], 1000], [{ width: ['0px', '100px', '400px'] }, { duration: 400 }], [{ width: '150px' }, 1000],
  [[{ width: '0px' }, { width: '100px', offset: 0.1 }, { width: '200px' }, { width: '0px' }], 1000], [{ width: ['0px', '100px'] }, { duration: 1000, easing: 'steps(2, start)' }],
  [{ width: ['0px', '100px'] }, { duration: 200, iterations: 2, direction: 'alternate' }], [{ width: ['0px', '100px'] }, { duration: 100, fill: 'forwards' }], [null, 1000],
  [[{ offset: 0.6 }, { offset: 0.5 }], 1], [[], -1], [[], { easing: 'x' }], [[], { fill: 'x' }], [1, 1],
]) {
  console.log(JSON.stringify([frames, options]), attempt(() => {
    const element = make(), animation = element.animate(frames, options);
    animation.pause();
    animation.currentTime = 250;
    return `${getComputedStyle(element).width} ${animation.playState}`;
  }));
}
const slide = (options) => make().animate({ marginLeft: ['0px', '100px'] }, options);
(async () => {
  const ended = slide(9000);
  ended.onfinish = (e) => console.log('finish event', e.currentTime);
  ended.finish();
  console.log(ended.playState, ended.currentTime, (await ended.finished) === ended);
  await new Promise((done) => ended.addEventListener('finish', done));

  const cancelled = slide(9000), { finished } = cancelled;
  await cancelled.ready;
  const cancelEvent = new Promise((done) => { cancelled.oncancel = done; });
  cancelled.cancel();
  console.log(cancelled.playState, cancelled.currentTime, await finished.catch((error) => error.name), cancelled.finished === finished);
  console.log((await cancelEvent).type);

  const there = slide({ duration: 60, id: 'there' });
  await there.finished;
  there.reverse();
  console.log(there.id, there.playState, there.pending);
  await there.finished;
  console.log(there.playState, there.currentTime, there.playbackRate);
  const endless = slide({ duration: 100, iterations: Infinity });
  console.log(attempt(() => endless.finish()));
  endless.cancel();
})();
