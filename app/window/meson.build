app_sources += files(
  'echo.c',
  'events.c',
  'film.c',
  'pacer.c',
  'refresh.c',
  'screen.c',
  'watch.c',
  'window.c',
)
