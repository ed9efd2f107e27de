app_sources += files(
  'actions.c',
  'needs.c',
  'range.c',
  'scene.c',
  'view.c',
)
