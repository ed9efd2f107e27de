render_sources += files('notes.c', 'overview.c', 'slide.c')
