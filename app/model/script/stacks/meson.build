script_sources += files('origins.c', 'sampler.c')
