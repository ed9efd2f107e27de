render_sources += files('pair.c', 'ways.c')
