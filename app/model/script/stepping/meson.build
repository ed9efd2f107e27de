script_sources += files(
  'expressions.c',
  'frames.c',
  'host_calls.c',
  'lexer.c',
  'microtasks.c',
  'names.c',
  'probes.c',
  'statements.c',
  'stepper.c',
)
