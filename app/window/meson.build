app_sources += files(
  'window.c',
)
