app_sources += files(
  'actions.c',
  'choice.c',
  'markdown.c',
  'narration.c',
  'narration_host.c',
  'narration_start.c',
  'outputs.c',
  'places.c',
  'player.c',
  'questions.c',
  'scene.c',
  'view.c',
)
