subdir('compare')
subdir('live')
subdir('server')
subdir('steps')
