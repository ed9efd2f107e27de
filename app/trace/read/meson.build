app_sources += files(
  'cpu_profile.c',
  'events.c',
  'frames.c',
  'functions.c',
  'inferred_tasks.c',
  'libraries.c',
  'page.c',
  'profile.c',
  'splitter.c',
  'stacks.c',
  'tasks.c',
  'timings.c',
)
