app_sources += files(
  'pair.c',
  'trial.c',
  'view.c',
  'ways.c',
)
