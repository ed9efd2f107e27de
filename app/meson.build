# Each folder adds to these.
app_sources = []
app_dependencies = [render, dependency('sdl2', version: '>= 2.0.18', include_type: 'system')]

subdir('actions')
subdir('cli')
subdir('cues')
subdir('dom')
subdir('export')
subdir('page')
subdir('profile')
subdir('script')
subdir('server')
subdir('session')
subdir('steps')
subdir('views')
subdir('window')
subdir('workload')

app = declare_dependency(dependencies: app_dependencies,
  link_with: static_library('app', app_sources, dependencies: app_dependencies))
