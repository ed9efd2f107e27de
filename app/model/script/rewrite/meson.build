script_sources += files('expressions.c', 'probes.c', 'statements.c')
script_sources += files('../stacks/origins.c', '../stacks/sampler.c')
