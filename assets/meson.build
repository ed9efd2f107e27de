data = get_option('datadir')

install_subdir('examples', install_dir: data / 'looplab')
install_data('tour.cues', install_dir: data / 'looplab')
install_data('looplab.desktop', install_dir: data / 'applications')
install_data('looplab.svg', install_dir: data / 'icons/hicolor/scalable/apps')

# A program in the build folder finds these beside itself.
foreach name : ['examples', 'tour.cues']
  run_command('ln', '-sfn', meson.current_source_dir() / name, meson.current_build_dir() / name,
    check: true)
endforeach

generated_manuals = []
foreach kind, place : {
  'man': ['looplab.1', get_option('mandir') / 'man1'],
  'bash': ['looplab', data / 'bash-completion/completions'],
  'zsh': ['_looplab', data / 'zsh/site-functions'],
  'fish': ['looplab.fish', data / 'fish/vendor_completions.d'],
}
  generated_manuals += custom_target(kind, output: place[0], capture: true,
    command: [looplab, '--generate', kind], install: true, install_dir: place[1])
endforeach
