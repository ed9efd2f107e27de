app_sources += files('echo.c', 'events.c', 'film.c', 'pacer.c', 'screen.c', 'watch.c', 'window.c')
