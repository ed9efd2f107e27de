render_sources += files(
  'canvas.c',
  'fonts.c',
  'glyph.c',
  'png_file.c',
  'polygon.c',
  'raster.c',
  'resample.c',
  'shape.c',
  'svg.c',
  'text/line.c',
  'text/memo.c',
  'text/typeface.c',
)
render_dependencies += [
  dependency('freetype2', include_type: 'system'),
  dependency('fribidi', version: '>= 1.0', include_type: 'system'),
  dependency('harfbuzz', version: '>= 2.6', include_type: 'system'),
  dependency('libcrypto', include_type: 'system'),
  dependency('libpng', include_type: 'system'),
  dependency('fontconfig', include_type: 'system'),
]
