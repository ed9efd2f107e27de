app_sources += files('histogram.c', 'http_clients.c', 'load.c')
