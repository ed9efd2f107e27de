export function step(game, seconds) {
  const { ball } = game;
  ball.x += ball.dx * seconds;
  ball.y += ball.dy * seconds;
  if (ball.x < 0 || ball.x > 1) ball.dx = Math.abs(ball.dx) * Math.sign(0.5 - ball.x);
  if (ball.y < 0 || ball.y > 0.92) ball.dy = Math.abs(ball.dy) * Math.sign(0.5 - ball.y);
  const hit = game.bricks.findIndex(({ x, y }) => ball.x > x && ball.x < x + 0.1 && ball.y > y && ball.y < y + 1 / 14);
  if (hit >= 0) {
    game.bricks.splice(hit, 1);
    game.score += 10;
    ball.dy = -ball.dy;
  }
}
