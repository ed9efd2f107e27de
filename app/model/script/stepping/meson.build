script_sources += files(
  'frames.c',
  'host_calls.c',
  'microtasks.c',
  'names.c',
  'promises.c',
  'scripts.c',
  'stepper.c',
  'values.c',
)
