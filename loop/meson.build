loop_sources = files(
  'browser/choice.c',
  'browser/display.c',
  'browser/idle.c',
  'browser/input.c',
  'browser/rendering.c',
  'browser/scheduler.c',
  'browser/timers.c',
  'browser/turn.c',
  'core/clock.c',
  'core/heap.c',
  'core/lock.c',
  'core/loop.c',
  'core/memory.c',
  'core/microtasks.c',
  'core/queues.c',
  'core/seat.c',
  'core/status.c',
  'core/waiting.c',
  'core/wall.c',
  'node/pool.c',
  'node/races.c',
  'node/status.c',
  'node/ticks.c',
  'node/timers.c',
  'node/turn.c',
)
subdir('record')

loop_dependencies = [dependency('threads'), math]
loop_library = static_library('looplab', loop_sources,
  include_directories: root, dependencies: loop_dependencies, implicit_include_directories: false,
  gnu_symbol_visibility: 'hidden', # which lets its functions be inlined into one another
  install: true)
loop = declare_dependency(link_with: loop_library, include_directories: root,
  dependencies: loop_dependencies)

install_headers('browser.h', 'calls.h', 'clock.h', 'display.h', 'job.h', 'loop.h', 'memory.h',
  'metrics.h', 'node.h', 'pool.h', 'record.h', 'status.h', 'time.h', 'track.h', subdir: 'looplab/loop')
import('pkgconfig').generate(loop_library, subdirs: 'looplab',
  description: 'The JavaScript event loop, by the browser\'s or Node\'s rules')
