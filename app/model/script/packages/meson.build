script_sources += files('exports.c', 'packages.c')
