app_sources += files(
  'actions.c',
  'markdown.c',
  'narration.c',
  'narration_host.c',
  'narration_start.c',
  'outputs.c',
  'places.c',
  'player.c',
  'scene.c',
  'view.c',
)
