app_sources += files('events.c', 'pacer.c', 'screen.c', 'watch.c', 'window.c')
