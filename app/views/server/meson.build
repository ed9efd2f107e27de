app_sources += files(
  'lab.c',
  'stats.c',
  'view.c',
)
