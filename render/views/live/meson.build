render_sources += files(
  'header.c',
  'live.c',
  'loop.c',
  'node.c',
  'page.c',
  'queues.c',
  'work.c',
)
