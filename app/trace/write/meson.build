app_sources += files(
  'events.c',
  'stacks.c',
  'tasks.c',
  'trace.c',
)
