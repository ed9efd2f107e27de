script_sources += files(
  'fetch/exchange.c',
  'fetch/fetch.c',
  'frames.c',
  'imports.c',
  'performance.c',
  'ports.c',
  'scheduler.c',
  'realm.c',
  'script_timing.c',
  'slowness.c',
  'storage.c',
  'timers.c',
  'unmodelled.c',
  'window.c',
  'worker.c',
  'worker_scope.c',
)

subdir('dom')
