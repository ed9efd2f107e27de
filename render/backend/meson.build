render_sources += files(
  'canvas.c',
  'fonts.c',
  'raster.c',
  'shape.c',
  'svg.c',
  'text/cluster.c',
  'text/glyph.c',
  'text/memo.c',
  'text/typeface.c',
)
render_dependencies += [
  dependency('SDL2_ttf', version: '>= 2.0.18', include_type: 'system'),
  dependency('fontconfig', include_type: 'system'),
]
