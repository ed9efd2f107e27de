app_sources += files(
  'actions.c',
  'range.c',
  'view.c',
)
