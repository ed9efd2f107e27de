script_sources += files('frames.c', 'host_calls.c', 'microtasks.c', 'names.c', 'stepper.c')
script_sources += files('../rewrite/expressions.c', '../rewrite/probes.c', '../rewrite/statements.c')
