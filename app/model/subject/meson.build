app_sources += files(
  'model.c',
  'trial.c',
)
