app_sources += files('ways.c', 'workloads.c')
