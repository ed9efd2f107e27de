app_sources += files(
  'events.c',
  'frames.c',
  'interactions.c',
  'profile.c',
  'splitter.c',
  'tasks.c',
)
