app_sources += files(
  'events.c',
  'tasks.c',
  'trace.c',
)
