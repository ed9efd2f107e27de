app_sources += files(
  'check.c',
  'frame_queue.c',
  'manual.c',
  'options.c',
  'outputs.c',
  'run.c',
)
