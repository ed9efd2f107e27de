app_sources += files(
  'clients.c',
  'figures.c',
  'handlers.c',
  'lab.c',
  'run.c',
  'stats.c',
  'view.c',
  'workers.c',
)
