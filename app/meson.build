# Each folder adds to these.
app_sources = []
app_dependencies = [render]

subdir('dom')
subdir('export')
subdir('page')
subdir('profile')
subdir('script')
subdir('server')
subdir('workload')

app = declare_dependency(dependencies: app_dependencies,
  link_with: static_library('app', app_sources, dependencies: app_dependencies))
