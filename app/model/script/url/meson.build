script_sources += files('host.c', 'parse.c', 'text.c')
