script_sources += files('expressions.c', 'probes.c', 'statements.c')
