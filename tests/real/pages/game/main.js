import { step } from './physics.js';

const canvas = document.querySelector('canvas');
const pen = canvas.getContext('2d');
const level = await new Promise((resolve) => {
  new Worker('levels.js').onmessage = ({ data }) => resolve(data);
});
const game = { bricks: level, paddle: 0.5, ball: { x: 0.5, y: 0.7, dx: 0.3, dy: -0.6 }, score: 0 };
const held = new Set();

onkeydown = (event) => { held.add(event.code); console.log('key', event.key, event.code, event.keyCode); };
onkeyup = (event) => held.delete(event.code);
onpointermove = (event) => { game.paddle = event.clientX / innerWidth; };
onwheel = (event) => console.log('wheel', event.deltaY > 0 ? 'down' : 'up');
onclick = (event) => console.log('click', Math.round(event.clientX), Math.round(event.clientY));

function draw() {
  const width = canvas.width = innerWidth * devicePixelRatio;
  const height = canvas.height = innerHeight * devicePixelRatio;
  pen.fillStyle = '#10162f';
  pen.fillRect(0, 0, width, height);
  for (const { x, y, hue } of game.bricks) {
    pen.fillStyle = `hsl(${hue} 80% 60%)`;
    pen.fillRect(x * width + 2, y * height + 2, width / 10 - 4, height / 14 - 4);
  }
  pen.fillStyle = 'white';
  pen.fillRect((game.paddle - 0.08) * width, 0.94 * height, 0.16 * width, 0.03 * height);
  pen.beginPath();
  pen.arc(game.ball.x * width, game.ball.y * height, height / 40, 0, 7);
  pen.fill();
  pen.font = `bold ${height / 16}px sans-serif`;
  pen.fillText(`Score ${game.score}`, 10, height / 14);
}

let last = performance.now();
function frame(time) {
  game.paddle += 0.02 * (held.has('ArrowRight') - held.has('ArrowLeft'));
  step(game, Math.min(Math.max(time - last, 0), 50) / 1000);
  last = time;
  draw();
  requestAnimationFrame(frame);
}
requestAnimationFrame(frame);
console.log('ready', level.length);
