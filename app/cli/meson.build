app_sources += files(
  'check.c',
  'frame_queue.c',
  'handout_maker.c',
  'manual.c',
  'options.c',
  'outputs.c',
  'run.c',
)
