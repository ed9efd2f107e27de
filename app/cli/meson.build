app_sources += files(
  'manual.c',
  'options.c',
  'outputs.c',
  'run.c',
)
