app_sources += files(
  'actions.c',
  'range.c',
  'scene.c',
  'view.c',
)
