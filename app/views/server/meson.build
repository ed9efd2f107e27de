app_sources += files(
  'lab.c',
  'real.c',
  'stats.c',
  'view.c',
)
