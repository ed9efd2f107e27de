script_sources += files(
  'apis.c',
  'dialogs.c',
  'fetch/exchange.c',
  'fetch/fetch.c',
  'fetch/xhr.c',
  'frames.c',
  'imports.c',
  'ports.c',
  'realm/addresses.c',
  'realm/errors.c',
  'realm/globals.c',
  'scheduler.c',
  'script_timing.c',
  'self.c',
  'slowness.c',
  'storage.c',
  'timers.c',
  'window.c',
  'worker.c',
  'worker_scope.c',
)

subdir('dom')
