render_sources += files('compare.c')

subdir('live')
subdir('node')
subdir('server')
subdir('steps')
subdir('timeline')
subdir('widgets')
