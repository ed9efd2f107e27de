app_sources += files(
  'clients.c',
  'figures.c',
  'handlers.c',
  'run.c',
  'workers.c',
)
