# Each folder adds to these.
app_sources = []
app_dependencies = [
  render,
  dependency('jansson', version: '>= 2.11', include_type: 'system'),
  dependency('zlib', include_type: 'system'),
]

# A folder includes only those before it.
subdir('base')
subdir('trace')
app_sources += files('trace/subject.c')
subdir('export')
subdir('model')
subdir('real')
subdir('session')
subdir('views')
subdir('cli')
subdir('window')

app = declare_dependency(dependencies: app_dependencies,
  link_with: static_library('app', app_sources, dependencies: app_dependencies))
