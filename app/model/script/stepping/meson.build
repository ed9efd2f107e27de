script_sources += files('frames.c', 'host_calls.c', 'microtasks.c', 'names.c', 'stepper.c')
