# Each folder adds to these.
render_sources = files('draw/bitmap.c', 'draw/list.c', 'draw/theme.c', 'draw/utf8.c')
render_dependencies = [loop, dependency('libutf8proc', include_type: 'system')]

render_sources += files('draw/jpeg.c')
render_dependencies += dependency('libjpeg', include_type: 'system')

render_sources += files('syntax/highlight.c', 'syntax/lexer.c')

subdir('backend')
subdir('views')

render = declare_dependency(dependencies: render_dependencies,
  link_with: static_library('render', render_sources, dependencies: render_dependencies))
