app_sources += files('font_face.c', 'handout.c', 'pictures.c')
app_sources += custom_target('handout-player', output: 'player.c', capture: true,
  command: [find_program('../../real/embed.sh'), '@INPUT@'],
  input: files('../../../assets/handout/player.js', '../../../assets/handout/style.css'))
app_dependencies += dependency('harfbuzz-subset', version: '>= 2.9', include_type: 'system')
