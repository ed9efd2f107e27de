render_sources += files(
  'axis.c',
  'filmstrip.c',
  'flame.c',
  'frames.c',
  'functions.c',
  'heights.c',
  'input.c',
  'legend.c',
  'measures.c',
  'names.c',
  'timeline.c',
  'track.c',
)
