// An X server of the benchmark's own, whose pixels can be read, and windows on it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { openSync, readSync } from 'node:fs';
import path from 'node:path';
import { folder } from './measure.mjs';

export const WIDTH = 1280, HEIGHT = 720;

// `text` gathers what the program prints.
export function start(file, ...args) {
  const child = spawn(file, args, { cwd: folder, stdio: ['ignore', 'pipe', 'ignore'] });
  const closed = once(child, 'close');
  const kill = () => child.kill();
  process.on('exit', kill);
  const running = {
    pid: child.pid,
    text: '',
    child,
    async close() {
      process.off('exit', kill);
      kill();
      await closed;
    },
  };
  child.stdout.on('data', (bytes) => { running.text += bytes; });
  return running;
}

// Programs that start after this open their windows on it.
export async function openScreen() {
  const server = start('Xvfb', '-displayfd', '1', '-screen', '0', `${WIDTH}x${HEIGHT}x24`, '-fbdir', folder,
    '-nolisten', 'tcp', '-noreset');
  await once(server.child.stdout, 'data');
  Object.assign(process.env, { DISPLAY: `:${server.text.trim()}`, SDL_VIDEODRIVER: 'x11' });
  delete process.env.WAYLAND_DISPLAY;

  // The screen is a file in XWD format: a header, a colour map, and the pixels.
  const file = openSync(path.join(folder, 'Xvfb_screen0'));
  const read = (offset, length) => {
    const bytes = Buffer.alloc(length);
    readSync(file, bytes, 0, length, offset);
    return bytes;
  };
  const pixels = read(0, 4).readUInt32BE() + read(76, 4).readUInt32BE() * 12;
  const row = (x, y, width) => read(pixels + (y * WIDTH + x) * 4, width * 4);
  return { row, colour: (x, y) => row(x, y, 1).readUInt32LE() & 0xffffff, close: server.close };
}
